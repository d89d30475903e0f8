import pytest

from wod.scripts import dice, each, facts, play, refusal, resolve


@pytest.mark.parametrize(
    ("weapon", "yards", "difficulty"),
    [
        ("brawl", 1, 6),
        ("brawl", 1.01, None),
        ("melee", 2, 6),
        ("melee", 2.01, None),
        ("firearm", 2, 4),
        ("firearm", 2.01, 6),
        ("firearm", 50, 6),
        ("firearm", 50.01, 8),
        ("firearm", 100, 8),
        ("firearm", 100.01, None),
    ],
)
def test_reach_and_range_set_the_difficulty_when_the_attack_resolves(weapon, yards, difficulty):
    record = resolve("add Red", f"add Blue at={yards},0", f"Red: attack Blue weapon={weapon}")
    assert each(record, "attacked", "difficulty") == ([difficulty] if difficulty else [])
    assert bool(facts(record, "out-of-reach")) is (difficulty is None)


@pytest.mark.parametrize(("weapon", "pool"), [("brawl", 3), ("melee", 4), ("firearm", 5)])
def test_the_pool_is_dexterity_and_the_weapons_ability(weapon, pool):
    record = resolve("add Red brawl=1 melee=2 firearms=3", "add Blue", f"Red: attack Blue weapon={weapon}")
    assert dice(record, "attack") == [pool]


@pytest.mark.parametrize(
    ("stats", "attack", "pool"),
    [
        ("strength=3", "successes=1", 3),
        ("strength=3 weapon-damage=2", "weapon=melee successes=3", 7),
        ("strength=5", "weapon=firearm successes=1", 4),
        ("weapon-damage=8 health=crippled", "weapon=firearm successes=2", 9),
    ],
)
def test_damage_dice_are_the_weapons_strength_in_close_combat_and_extra_successes(stats, attack, pool):
    assert dice(resolve(f"add Red {stats}", "add Blue", f"Red: attack Blue {attack}"), "damage") == [pool]


@pytest.mark.parametrize(
    ("stats", "pool"), [("stamina=4", [4]), ("soak=1", [1]), ("soak=0", []), ("health=mauled", [2])]
)
def test_soak_is_stamina_unless_stated(stats, pool):
    assert dice(resolve("add Red", f"add Blue {stats}", "Red: attack Blue successes=1"), "soak") == pool


@pytest.mark.parametrize(("soak", "levels"), [("5,5", [2]), ("6,5", [1]), ("6,6", [])])
def test_damage_and_soak_roll_at_six(soak, levels):
    record = resolve("add Red", "add Blue", f"Red: attack Blue successes=2 dice.damage=6,6,5 dice.soak={soak}")
    assert each(record, "wounded", "levels") == levels


def test_reported_damage_is_dealt_only_by_a_hit():
    assert not facts(resolve("add Red", "add Blue", "Red: attack Blue successes=0 damage=3"), "wounded")


def test_no_one_attacks_themselves_or_someone_who_is_out():
    game = play("add Red", "add Blue health=incapacitated")
    assert [refusal(game, f"Red: attack {target}") for target in ("Red", "Blue")] == ["wod.attack"] * 2


@pytest.mark.parametrize(
    ("levels", "health", "lost"),
    [
        (0, "healthy", 0),
        (1, "bruised", 0),
        (2, "hurt", 1),
        (3, "injured", 1),
        (4, "wounded", 2),
        (5, "mauled", 2),
        (6, "crippled", 5),
    ],
)
def test_each_level_of_health_costs_its_dice_at_once(levels, health, lost):
    cast = ("add Red initiative=9", "add Blue brawl=8 initiative=1")
    game = play(*cast, f"Red: attack Blue successes=1 damage={levels}", "Blue: attack Red damage=0")
    assert dice(game.declare("resolve"), "attack")[-1] == 10 - lost
    assert game.ask("actor Blue")["health"] == health


@pytest.mark.parametrize("levels", [7, 99])
def test_past_crippled_an_actor_is_out_until_the_gm_heals_them(levels):
    game = play("add Red", "add Blue", f"Red: attack Blue successes=1 damage={levels}", "resolve")
    assert (game.ask("actor Blue")["health"], game.winner) == ("incapacitated", "Red")
    game.declare("set Blue health=crippled")
    assert not game.ended
