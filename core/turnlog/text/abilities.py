"""An account of a ruleset's abilities, and of what can be written in one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from inspect import get_annotations, signature
from typing import Any

from turnlog.errors import InputError
from turnlog.registry.abilities import Topic
from turnlog.registry.checks import summary
from turnlog.registry.stack import Stack
from turnlog.rules.abilities.files import sources_in
from turnlog.rules.abilities.model import Ability
from turnlog.rules.abilities.packs import PackFile, pack_with, packs_for
from turnlog.rules.abilities.reading import ability_from, source_of
from turnlog.rules.abilities.vocabulary import vocabulary
from turnlog.schema.data import AbilityStep
from turnlog.schema.names import fold, script_name, unknown
from turnlog.text.prose import BLANK, Line


def account_of(ability: Ability) -> dict[str, Any]:
    basics = ability.basics
    told = {"name": ability.name, "kind": basics.kind, "automated": ability.automated, "left": basics.left}
    level = getattr(ability.details, "level", None)
    return (
        told | {"about": basics.about, "bears_on_fights": not basics.note} | ({} if level is None else {"level": level})
    )


def library_of(game: Stack) -> list[Ability]:
    names = vocabulary(game).library.names()
    own = [ability_from(game, source_of(game, name, {"like": name})) for name in names]
    return own + [each for pack in packs_for(game) for each in _in_pack(game, pack) if each.name not in names]


def _in_pack(game: Stack, pack: PackFile) -> list[Ability]:
    return [ability_from(game, source) for source in sources_in(game, pack.name, pack.file).values()]


def abilities_named(game: Stack, typed: str) -> tuple[list[Ability], str]:
    """One from the library or a pack, or all of a stock creature's; and the text that defines them."""
    library, creatures = vocabulary(game).library, {fold(name): name for name in game.ability_rules.creatures()}
    if name := library.spelling(typed):
        return [ability_from(game, source_of(game, name, {"like": name}))], library.text(name)
    if name := creatures.get(fold(typed)):
        creature = game.ability_rules.creature(game, name)
        return [ability_from(game, source) for _, source in creature.kit.abilities], creature.text
    if pack := pack_with(game, typed):
        return [each for each in _in_pack(game, pack) if fold(each.name) == fold(typed)], pack.text_of(typed)
    raise InputError(unknown("ability or creature", typed, [*library.names(), *creatures.values()]))


def listing_lines(abilities: Sequence[Ability]) -> Iterator[Line]:
    for kind in dict.fromkeys(each.basics.kind for each in abilities):
        these = sorted((each for each in abilities if each.basics.kind == kind), key=lambda each: fold(each.name))
        tally = Counter(each.automated for each in these)
        counts = f"{tally['yes']} automated, {tally['partly']} partly, {tally['no']} not"
        yield from (BLANK, Line(f"{kind.capitalize()}: {counts}", "heading"))
        yield from (Line(_summary(each), depth=1) for each in these)


def _summary(ability: Ability) -> str:
    basics = ability.basics
    if ability.automated == "yes":
        return f"{ability.name}{': ' if basics.about else ''}{basics.about}"
    how = (
        "no bearing on a fight" if basics.note else "not automated" if ability.automated == "no" else "partly automated"
    )
    return f"{ability.name} ({how}){': ' if basics.about else '.'}{basics.about} Left to the GM: {basics.left}"


def vocabulary_lines(game: Stack) -> Iterator[Line]:
    words = vocabulary(game)
    yield Line("What modify can be of", "heading")
    for topic in words.modifiable.values():
        yield from _topic_lines(topic, "Options")
    yield from (BLANK, Line("Moments that on can be at", "heading"))
    for topic in (each for each in words.moments.values() if each.text):
        yield from _topic_lines(topic, "It can change")
    yield from (BLANK, Line("Events that on can follow", "heading"))
    for topic in (each for each in words.events.values() if each.roles):
        yield Line(f"{topic.name}: {', '.join(topic.facts)}", depth=1)
    yield from (BLANK, Line("Steps", "heading"))
    for name, (cls, _) in words.steps.items():
        keys = [
            key
            for key in map(script_name, get_annotations(cls))
            if key not in (name, "does") and not hasattr(AbilityStep, key.replace("-", "_"))
        ]
        yield Line(f"{name}: {summary(cls)}{' Keys: ' if keys else ''}{', '.join(keys)}", depth=1)
    yield from (BLANK, Line("Functions", "heading"))
    for name, word in words.words.items():
        parameters = [
            f"{each.name}..." if each.kind is each.VAR_POSITIONAL else each.name
            for each in signature(word).parameters.values()
        ]
        yield Line(f"{name}({', '.join(parameters[1:])}): {summary(word)}", depth=1)
    yield from (BLANK, Line("Variables", "heading"), Line(", ".join(words.variables), depth=1))
    yield from (
        BLANK,
        Line("Stats", "heading"),
        Line(", ".join(sorted(words.of_actors.keys() - words.words.keys())), depth=1),
    )
    if keys := list(map(script_name, get_annotations(game.ability_rules.details))):
        yield from (BLANK, Line(f"Keys that {game.name} adds to an ability", "heading"), Line(", ".join(keys), depth=1))


def _topic_lines(topic: Topic, what: str) -> Iterator[Line]:
    yield Line(f"{topic.name}: {topic.help}", depth=1)
    roles = [each for each in topic.roles if each]
    yield Line(
        f"Facts: {', '.join(topic.facts)}" + (f". As: {', '.join(roles)}" if roles == list(topic.roles) else ""),
        "detail",
        2,
    )
    if topic.options:
        told = topic.options if topic.text else (f"{name} ({meaning})" for name, meaning in topic.options.items())
        yield Line(f"{what}: {', '.join(told)}", "detail", 2)
