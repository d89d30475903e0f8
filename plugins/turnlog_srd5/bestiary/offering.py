"""Offering a file's monsters to `like=`. The log keeps where the file is, and a template for each one that is used."""

from collections.abc import Mapping
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

from turnlog import (
    Component,
    Data,
    Event,
    GiveArm,
    GmAction,
    InputError,
    Loaded,
    Look,
    MakeTemplate,
    Outside,
    SetCounter,
    Turn,
    Unlisted,
    World,
    fold,
)
from turnlog.abilities import Give
from turnlog_srd5.bestiary.monsters import Monster, read_monsters
from turnlog_srd5.book import SCOPE, rules
from turnlog_srd5.monsters import MONSTERS


class Shelf(Data):
    path: str
    monsters: int


class Shelves(Component):
    gm_only = True
    paths: tuple[str, ...] = ()


@lru_cache(maxsize=8)
def _by_name(path: Path, changed: int) -> dict[str, Monster]:
    return {fold(monster.name): monster for monster in read_monsters(path)}


def _monsters(path: Path) -> dict[str, Monster]:
    return _by_name(path, path.stat().st_mtime_ns)


def _shelve(path: Path, fields: Mapping[str, Any]) -> Shelf:
    return Shelf(str(path.resolve()), len(_monsters(path.resolve())))


@rules.action("bestiary", anytime=True, secret=True)
class OpenBestiary(Outside):
    """Offer the monsters of 5e-database's JSON file to like=. A later file is looked in first."""

    file: str
    shelf: Annotated[Shelf | None, Loaded("file", _shelve)] = None


@rules.event("bestiary-opened", "{monsters:monster is/monsters are} on offer to like=.")
class BestiaryOpened(Event):
    monsters: int
    path: Unlisted[str]


@rules.decide
def open_bestiary(turn: Turn, action: OpenBestiary) -> None:
    if action.shelf is None:
        raise InputError(f'a bestiary is read when its line is: declare "bestiary {action.file}" as text')
    turn.emit(BestiaryOpened(action.shelf.monsters, action.shelf.path), SCOPE)


@rules.evolve
def opened(world: World, event: BestiaryOpened) -> None:
    world.home.put(Shelves(tuple(dict.fromkeys((event.path, *world.home.get(Shelves).paths)))))


@rules.supplies
def supply(look: Look, name: str) -> list[GmAction]:
    known, missing = list[str](), list[str]()
    for path in look.world.home.get(Shelves).paths:
        if not Path(path).is_file():
            missing.append(path)
        elif monster := _monsters(Path(path)).get(fold(name)):
            return _template_of(monster, name)
        else:
            known += [each.name for each in _monsters(Path(path)).values()]
    if MONSTERS.spelling(name) and not missing:
        return []
    if missing:
        raise InputError(
            f'no template is named "{name}", and the bestiary is no longer at {missing[0]}; declare it again'
        )
    if known and (near := get_close_matches(name.title(), known, 3, 0.75)):
        raise InputError(f'no template or monster is named "{name}"; the bestiary has {" and ".join(near)}')
    return []


def _template_of(monster: Monster, name: str) -> list[GmAction]:
    skills = {skill.removeprefix("animal-"): bonus for skill, bonus in monster.stats.get("skills", {}).items()}
    stats = {**{field: value for field, value in monster.stats.items() if field != "skills"}, **skills}
    stats |= {"manual": monster.manual} if monster.manual else {}
    actions: list[GmAction] = [MakeTemplate(name, stats={f"srd5.{field}": value for field, value in stats.items()})]
    for arm in monster.arms:
        uses = {f"{arm.name} uses": 1} if arm.uses else {}
        actions += [SetCounter(name, counter, arm.uses or 0, refresh=arm.rest) for counter in uses]
        actions.append(GiveArm(name, arm.name, uses, {"magical": False, **arm.values}))
    actions += [SetCounter(name, counter, count, refresh="long-rest") for counter, count in monster.slots.items()]
    return [*actions, Give(name, monster.abilities)] if monster.abilities else actions
