"""Four fifth-level fighters toe to toe with four ogres, here and in the `dnd5e-engine` package."""

import asyncio
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from random import Random
from time import process_time

from measuring import heading, speed_row, turn_about

from turnlog import Scenario, simulate

FIGHT = "use srd5\n" + "".join(
    f"add Fighter{n} class=fighter level=5 str=18 con=16 armor=chain-mail shield=yes weapons=longsword at=0,{2 * n}\n"
    f"add Ogre{n} like=Ogre at=1,{2 * n}\n"
    for n in range(4)
)


def compare(folder: Path, quick: bool) -> None:
    try:
        heading(f"Against `dnd5e-engine` {version('dnd5e-engine')}")
    except PackageNotFoundError:
        print("\n`dnd5e-engine` is not measured: it is installed only on Python 3.12 or newer.")
        return
    runs = 2 if quick else 60
    _ours(2), asyncio.run(_theirs(2))
    rivals = {"ours": lambda: _ours(runs), "theirs": lambda: asyncio.run(_theirs(runs))}
    seconds = turn_about(1 if quick else 5, rivals)
    speed_row("An attack, with its share of the rest of the fight", seconds["ours"], seconds["theirs"])


def _ours(runs: int) -> float:
    start = process_time()
    study = simulate(Scenario(FIGHT), runs, bots="spend-nothing", workers=1)
    assert not study.errors
    return (process_time() - start) / study.tallies[0].figures["attacks"].total


async def _theirs(runs: int) -> float:
    start, attacks = process_time(), 0
    for seed in range(runs):
        attacks += await _their_fight(seed)
    return (process_time() - start) / attacks


async def _their_fight(seed: int) -> int:
    """Their ogres play themselves. A fighter strikes the first who is in reach, and otherwise lets them come."""
    import dnd5e_engine as peer

    random, attacks = Random(seed), 0
    fighter = {"hp_current": 49, "hp_max": 49, "ac": 18, "strength": 18, "constitution": 16, "character_level": 5}
    fighter |= {"class_slug": "fighter", "equipment": ("longsword",)}
    ogre = {"entity_type": "Monster", "hp_current": 59, "hp_max": 59, "ac": 11, "monster_template_slug": "ogre"}

    def placed(name: str, column: int, n: int) -> dict[str, object]:
        where = peer.cell_id(column, n)
        return {"entity_id": f"{name}{n}", "name": f"{name}{n}", "initiative": random.randint(1, 20), "zone_id": where}

    opened = await peer.start_combat(
        session_id=f"fight{seed}",
        party=[peer.PartyMemberSpec(**placed("char:fighter", 0, n), **fighter) for n in range(4)],
        encounter=[peer.EncounterMemberSpec(**placed("mon:ogre", 1, n), **ogre) for n in range(4)],
        grid_scene=peer.GridScene(width=10, height=10),
        rng_seed=seed,
    )
    while (live := peer.get_live(opened.handle)).round_number <= 10 and not live.ended:
        standing = {name for name, left in live.tracked_hp.items() if left > 0}
        if not (standing & live.party_ids and standing & live.encounter_ids):
            break
        actor = live.initiative[live.current_turn_index].entity_id
        if actor in live.party_ids:
            here = peer.parse_cell(live.actor_zone[actor])
            places = {name: peer.parse_cell(live.actor_zone[name]) for name in sorted(standing & live.encounter_ids)}
            near = [name for name, at in places.items() if max(abs(at[0] - here[0]), abs(at[1] - here[1])) <= 1]
            strikes = near and actor in standing and live.turn.attacks_remaining
            intent = {"intent_type": "attack", "target_id": near[0], "weapon_id": "longsword"} if strikes else {}
            await peer.submit_player_intent(
                opened.handle, actor, peer.PlayerIntent(**intent or {"intent_type": "pass"})
            )
        else:
            await peer.advance_monster_turn(opened.handle)
        attacks += sum(type(each).__name__ == "AttackRolled" for each in peer.drain_pending_events(opened.handle))
    await peer.end_combat(opened.handle)
    return attacks
