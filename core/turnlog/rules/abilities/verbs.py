"""The lines that offer, give, take and use abilities."""

import json
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import product
from pathlib import PureWindowsPath
from typing import Annotated, Any, ClassVar, Literal

import attrs

from turnlog.errors import InputError
from turnlog.kernel import vocabulary as core
from turnlog.kernel.look import Look
from turnlog.kernel.turn import Turn
from turnlog.kernel.vocabulary import ABILITY, Outside, rules
from turnlog.registry.hooks import evolves_sheet
from turnlog.registry.stack import Stack
from turnlog.rules.abilities.files import AbilityFile, read_file, sources_in
from turnlog.rules.abilities.game import Usage
from turnlog.rules.abilities.holding import Held, abilities_of
from turnlog.rules.abilities.packs import pack_with, packs_for
from turnlog.rules.abilities.reading import ability_from, source_of
from turnlog.rules.abilities.steps import stat_changes
from turnlog.rules.abilities.triggers import StandingAnswers, answer, choices, go_on_asking, open_choice
from turnlog.rules.abilities.using import ability_named, can_use, choose_main_roll, counter_for, shared_with, use
from turnlog.rules.abilities.vocabulary import vocabulary
from turnlog.rules.admission import require_fight
from turnlog.rules.counters import CounterSized, Holder, inventory_of, inventory_row
from turnlog.rules.modifiers import recompute
from turnlog.rules.roster import ActorAdded
from turnlog.schema.data import Action, AnyAction, Component, Event, GmAction
from turnlog.schema.markers import AbilityName, Between, Loaded, Name, Unlisted
from turnlog.schema.names import fold, unknown
from turnlog.state.characters import Effects, Inventory, Refresh
from turnlog.state.world import World

rules.players_choose("use.level", "use.choice", "use.amount")


class Offered(Component):
    """The definitions from the GM's files, by name."""

    gm_only = True
    sources: Mapping[str, str] = attrs.field(factory=dict)


@rules.action("abilities", anytime=True, secret=True)
class OfferAbilities(Outside):
    """Offer the abilities of a TOML file to give. The log keeps them, so it does not need the file."""

    file: str
    text: Annotated[AbilityFile | None, Loaded("file", read_file)] = None
    new_only: Annotated[bool, "a name that the game already has keeps its meaning"] = False


@rules.action("give", anytime=True)
class Give(GmAction):
    """Give abilities to an actor or a template, from a file that was offered or from the ruleset's library."""

    holder: Holder
    names: tuple[str, ...]


@rules.action("take", anytime=True)
class Take(GmAction):
    """Take abilities away."""

    holder: Holder
    names: tuple[str, ...]


@rules.action("use", positional=("name",), rolls={"check": None, "damage": None, "healing": None})
class Use(Action):
    """Use an ability, or answer its window. Naming a target twice hits it twice."""

    name: AbilityName
    on: tuple[Name, ...] = ()
    at: tuple[int, int] | None = None
    level: Annotated[int | None, Between(1), "in a game where it can be used at a higher one"] = None
    choice: Annotated[str | None, "if it has several ways"] = None
    amount: Annotated[int | None, Between(1), "if its user says how much"] = None


@rules.action("auto", anytime=True, when_down=True)
class Auto(Action):
    """Leave a standing answer for an ability that would ask, so that play need not wait."""

    is_aside: ClassVar[bool] = True
    name: AbilityName
    answer: Literal["always", "never", "ask"]


@rules.event("abilities-offered", "{count:ability is/abilities are} on offer to give.")
class AbilitiesOffered(Event):
    count: int
    sources: Unlisted[Mapping[str, str]]


@rules.event(
    "abilities-changed", "{gained?{actor} has {gained:list}.}{lost?{actor} no longer has {lost:list}.}", private=""
)
class AbilitiesChanged(Event):
    actor: str
    gained: tuple[str, ...]
    lost: tuple[str, ...]
    sources: Unlisted[tuple[str, ...]]
    changes: Unlisted[Mapping[str, Mapping[str, Fraction]]]
    template: Unlisted[bool] = False


@rules.event("standing-answer", "{actor} {answer=ask?will be asked about|{answer} uses} {name}.", private="")
class StandingAnswerGiven(Event):
    actor: Name
    name: str
    answer: str


@rules.decide
def offer(turn: Turn, action: OfferAbilities) -> None:
    if action.text is None:
        raise InputError(f'a file of abilities is read when its line is: declare "abilities {action.file}" as text')
    sources = sources_in(turn.stack, PureWindowsPath(action.file).name, action.text)
    if action.new_only:
        sources = {name: source for name, source in sources.items() if not is_on_offer(turn, name)}
    turn.emit(AbilitiesOffered(len(sources), sources), ABILITY)


def is_on_offer(look: Look, typed: str) -> bool:
    """Whether a file that was offered has it, or a ruleset's library."""
    libraries = (vocabulary(game).library for game in look.stack.games.values())
    offered = map(fold, look.world.home.get(Offered).sources)
    return any(each.spelling(typed) for each in libraries) or fold(typed) in offered


def packs_needed(look: Look, action: Give) -> list[AnyAction]:
    """The files of installed packs to offer first, so that the log keeps what is given."""
    packs = (pack_with(look.stack, name) for name in action.names if not is_on_offer(look, name))
    return [OfferAbilities(pack.name, pack.file, new_only=True) for pack in dict.fromkeys(packs) if pack]


def definition(look: Look, typed: str, **changed: Any) -> tuple[str, str]:
    """The name and the source of one from the GM's files, or else from a library. `changed` replaces some keys."""
    offered, games = look.world.home.get(Offered).sources, (look.stack, *look.stack.games.values())
    for name, source in offered.items():
        if fold(name) == fold(typed):
            return name, json.dumps(json.loads(source) | changed) if changed else source
    for game in games:
        library = vocabulary(game).library
        if name := library.spelling(typed) or "":
            return name, source_of(game, name, {"like": name, **changed})
    known = [*offered, *(name for game in games for name in vocabulary(game).library.names())]
    if pack := pack_with(look.stack, typed):
        raise InputError(f'"{typed}" is in the pack {pack.name}; add them without it, and then give it with "give"')
    known += [name for each in packs_for(look.stack) for name in each.abilities]
    raise InputError(
        unknown("ability", typed, known) if known else 'no abilities are on offer; read a file with "abilities FILE"'
    )


def give_abilities(turn: Turn, holder: str, named: Iterable[tuple[str, str]]) -> None:
    """Each replaces any of its name. An actor gets the counters of those that have uses."""
    kit, is_template = inventory_of(turn, holder)
    new = {name: source for name, source in named if (name, source) not in kit.abilities}
    if new:
        turn.emit(AbilitiesChanged(holder, tuple(new), (), tuple(new.values()), {}, is_template), ABILITY)
    if not is_template:
        fit_abilities(turn, holder)


def take_abilities(turn: Turn, holder: str, names: Iterable[str]) -> None:
    if lost := tuple(names):
        turn.emit(AbilitiesChanged(holder, (), lost, (), {}, inventory_of(turn, holder)[1]), ABILITY)


def fit_abilities(turn: Turn, actor: str) -> None:
    """Brings the uses and the stat changes of an actor's abilities into step with their sheet."""
    kit = turn.world.get(Inventory, actor)
    changes = {}
    for name, source in kit.abilities:
        held = Held(ability_from(turn.stack, source), actor)
        basics = held.ability.basics
        if basics.uses:
            size_counter(
                turn, actor, counter_for(turn.stack, name), basics.uses.whole(turn, held.values(turn)), basics.refresh
            )
        if basics.changes and name not in kit.changes:
            changes[name] = stat_changes(turn, basics.changes, held.values(turn))
    if changes:
        turn.emit(AbilitiesChanged(actor, (), (), (), changes), ABILITY)


def size_counter(turn: Turn, actor: str, name: str, most: int, refresh: Refresh | None) -> None:
    """Makes a counter, or changes its size and keeps what has been spent."""
    old, most = turn.world.get(Inventory, actor).counter(name), max(most, 0)
    if old is None or (old.most, old.refresh) != (most, refresh):
        left = max(most - (old.most - old.left), 0) if old else most
        turn.emit(CounterSized(actor, name, left, most, refresh), core.COUNTER)


@rules.listen_in_every_game
def newcomer(turn: Turn, event: ActorAdded) -> None:
    if turn.world.get(Inventory, event.actor).abilities:
        fit_abilities(turn, event.actor)


@rules.decide
def give(turn: Turn, action: Give) -> None:
    if inventory_of(turn, action.holder)[1]:
        turn.conceal()
    give_abilities(turn, action.holder, [definition(turn, name) for name in action.names])


@rules.decide
def take(turn: Turn, action: Take) -> None:
    kit, is_template = inventory_of(turn, action.holder)
    if is_template:
        turn.conceal()
    own = {fold(name): name for name, _ in kit.abilities}
    for typed in action.names:
        if fold(typed) not in own:
            turn.refuse(
                ABILITY,
                "{holder} has an {problem}",
                holder=action.holder,
                problem=unknown("ability", typed, own.values()),
            )
    take_abilities(turn, action.holder, (own[fold(typed)] for typed in action.names))


@rules.decide
def declare_use(turn: Turn, action: Use) -> None:
    held = ability_named(turn, action.actor, action.name, action.on)
    declare_usage(turn, Usage(held, action.on, action.at, action.level, action.choice, action.amount))


def declare_usage(turn: Turn, usage: Usage) -> None:
    """What a line does that uses an ability, whether it answers a window or not."""
    ability = usage.held.ability
    choose_main_roll(turn, ability)
    if window := open_choice(turn):
        answer(turn, window, usage)
        return
    if ability.game is not turn.stack and turn.stack.contest:
        turn.refuse(core.SCENE, "{name} is an ability of {game}", name=ability.name, game=ability.game.name)
    if ability.is_a_reaction:
        template = "{name} answers a moment, and its owner is asked when that comes"
        turn.require_of_players(False, ABILITY, template, name=ability.name)
        lacks_its_target = not usage.on and any(
            each.target and each.target.written != "self" for each in ability.triggers if not each.do
        )
        if lacks_its_target or any(step.needs_a_moment for step in ability.basics.do.steps()):
            turn.refuse(ABILITY, template, name=ability.name)
    if usage.on and any(turn.side(each) != turn.side(usage.held.bearer) for each in usage.on):
        require_fight(turn)
    use(turn, usage)


@rules.decide
def leave_answer(turn: Turn, action: Auto) -> None:
    ability = ability_named(turn, action.actor, action.name).ability
    if not ability.triggers:
        turn.refuse(ABILITY, "{name} never asks, so it needs no standing answer", name=ability.name)
    turn.emit(StandingAnswerGiven(action.actor, ability.name, action.answer), ABILITY)
    window = open_choice(turn)
    if window and window.chooser == action.actor and action.answer != "ask":
        # It holds for the question that is open too.
        go_on_asking(turn, window.done)


@rules.legal
def legal(look: Look, actor: str) -> Iterator[Action]:
    if not look.has_abilities and not look.open_window_row():
        return
    if window := open_choice(look):
        asked = choices(look, window) if window.chooser == actor else []
        offers = [(each.held, each.needs_aiming and not each.trigger.target) for each in asked]
    elif look.open_window_row():
        return
    else:
        others = (each for each in look.world.all(Effects) if each != actor and look.world.kind_of(each) == "actor")
        helps = (Use(actor, held.ability.name, (each,)) for each in others for held in shared_with(look, actor, each))
        yield from filter(look.allows, helps)
        if look.stack.ability_rules.has_own_verbs:
            return
        own = (each for each in abilities_of(look, actor) if each.ability.basics.do and not each.ability.is_a_reaction)
        offers = [(each, True) for each in own if can_use(look, each)]
    for held, is_aimed in offers:
        ability = held.ability
        aims = ability.game.ability_rules.offers(look, held) if is_aimed else [()]
        choosable: list[str | None] = [each for each in ability.basics.choices if each != "..."]
        uses = (Use(actor, ability.name, on, choice=choice) for on, choice in product(aims, choosable or [None]))
        yield from filter(look.allows, uses)


@rules.evolve
def offered(world: World, event: AbilitiesOffered) -> None:
    kept = {
        name: each
        for name, each in world.home.get(Offered).sources.items()
        if fold(name) not in map(fold, event.sources)
    }
    world.home.put(Offered({**kept, **event.sources}))


@evolves_sheet(rules)
def abilities_changed(world: World, event: AbilitiesChanged, stack: Stack) -> None:
    world, row, key = inventory_row(world, event.actor, event.template)
    kit, gone = world.get(row, key), set(map(fold, (*event.gained, *event.lost)))
    kept = tuple(each for each in kit.abilities if fold(each[0]) not in gone)
    changes = {name: each for name, each in kit.changes.items() if fold(name) not in gone} | dict(event.changes)
    world.update(row, key, abilities=(*kept, *zip(event.gained, event.sources, strict=True)), changes=changes)
    if changes != kit.changes:
        recompute(
            stack, world, key, sorted({stat for each in (*kit.changes.values(), *changes.values()) for stat in each})
        )


@rules.evolve
def answer_left(world: World, event: StandingAnswerGiven) -> None:
    answers = {**world.get(StandingAnswers, event.actor).answers, fold(event.name): event.answer == "always"}
    if event.answer == "ask":
        del answers[fold(event.name)]
    world.put(StandingAnswers(answers), event.actor)
