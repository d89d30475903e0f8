"""Hurting and healing in any game's own units, and what others can tell of a private actor's health."""

from collections.abc import Container
from typing import Annotated, Any

from turnlog.errors import InputError
from turnlog.kernel.turn import Turn
from turnlog.kernel.vitals import health_line, health_of, health_word
from turnlog.kernel.vocabulary import HEALTH, rules
from turnlog.registry.hooks import evolves_sheet
from turnlog.registry.namespace import qualified
from turnlog.registry.specs import HealthSpec, Rule, SheetField
from turnlog.registry.stack import Stack
from turnlog.rules import sheets
from turnlog.rules.corrections import alter
from turnlog.rules.moments import about_to_hurt, was_hurt
from turnlog.rules.roster import ActorAdded
from turnlog.schema.data import Event, GmAction
from turnlog.schema.markers import Count, Dictated, Name, Reason, Unlisted
from turnlog.schema.names import keyword, unknown
from turnlog.state.characters import Private, StartingHealth
from turnlog.state.rows import whereabouts
from turnlog.state.world import World

rules.carry(StartingHealth)


@rules.action("hurt", anytime=True)
class Hurt(GmAction):
    """Deal damage in the game's own units, with all that follows from it."""

    target: Name
    amount: Dictated[Count]
    type: Annotated[str | None, "of damage, in a game that has types"] = None
    rules: Annotated[str | None, "whose health, if it is outside scenes and several games have one"] = None


@rules.action("heal", anytime=True)
class Heal(GmAction):
    """Restore health in the game's own units, never past full."""

    target: Name
    amount: Dictated[Count]
    rules: Annotated[str | None, "whose health, if it is outside scenes and several games have one"] = None


@rules.event(
    "was-hurt",
    "{target} is hurt for {amount}{type? ({type})}{reason?: {reason}}"
    "{field?, and their {field} goes from {before} to {after}}.",
    private="{target} is hurt for {amount}.",
)
class HurtByGm(Event):
    target: Name
    amount: int
    type: str | None
    reason: Reason
    field: str = ""
    before: Any = None
    after: Any = None


@rules.event(
    "healed",
    "{target} {amount?heals {amount}, and their {field} goes from {before} to {after}|is already at full health}"
    "{capped?, which is full}.",
    private="{target} is healed.",
)
class Healed(Event):
    target: Name
    amount: int
    field: str
    before: Any
    after: Any
    capped: Unlisted[bool]


@rules.event("looks", "{told?{actor} looks {word}.}")
class Looks(Event):
    actor: Name
    word: str
    told: Unlisted[bool]


def _health_for(turn: Turn, action: Hurt | Heal) -> HealthSpec:
    stack = turn.stack
    games = [game for game in stack.games.values() if game.health]
    if action.rules:
        games = [game for game in games if keyword(action.rules) in game.owners]
    elif stack.health or turn.scene:
        games = [stack] if stack.health else []
    if len(games) > 1:
        raise InputError(
            f"each game keeps its own health, so say which: rules={' or rules='.join(g.name for g in games)}"
        )
    if not games or games[0].health is None:
        numbers = [
            name for name, line in stack.sheet("actor").items() if line.field.kind.form == "N" and not line.is_stat
        ]
        template = "{game} does not say what health is{fields?; use set {target} with += or -= on {fields:list}}"
        turn.refuse(HEALTH, template, game=action.rules or stack.name, target=action.target, fields=numbers)
    return games[0].health


@rules.decide
def hurt(turn: Turn, action: Hurt) -> None:
    health, target, kind = _health_for(turn, action), action.target, action.type and keyword(action.type)
    if kind and kind not in health.types:
        raise InputError(
            unknown("type", kind, health.types) if health.types else f"{health.owner} has no types of damage"
        )
    if health.hurts:
        turn.emit(HurtByGm(target, action.amount, kind, turn.extras.reason), HEALTH)
        health.hurts(turn, target, action.amount, kind)
        return
    amount = about_to_hurt(turn, None, target, action.amount, kind)
    line, (left, full) = health_line(turn.stack, health), health_of(turn, target, health)
    before, after = _value(health, line, left, full), _value(health, line, left - amount, full)
    turn.emit(HurtByGm(target, amount, kind, turn.extras.reason, line.name, before, after), HEALTH)
    alter(turn, target, {line: after}, HEALTH)
    was_hurt(turn, None, target, amount, kind)


@rules.decide
def heal(turn: Turn, action: Heal) -> None:
    restore_health(turn, action.target, action.amount, health=_health_for(turn, action))


def restore_health(turn: Turn, target: str, amount: int, rule: Rule = HEALTH, health: HealthSpec | None = None) -> None:
    """Heals in the units of the rule's own game, never past full, and never the dead."""
    game = turn.stack.game_of(rule.id.partition(".")[0]) or turn.stack
    health = health or game.health
    assert health is not None
    line, (left, full) = health_line(turn.stack, health), health_of(turn, target, health)
    if health.mortal and not turn.in_play(target) and not turn.is_down(target):
        turn.require(
            False, HEALTH, "{target} is dead or gone, and past healing; set can bring them back", target=target
        )
    gained = max(min(amount, full - left), 0)
    before, after = _value(health, line, left, full), _value(health, line, left + gained, full)
    turn.emit(Healed(target, gained, line.name, before, after, 0 < gained < amount), rule)
    alter(turn, target, {line: after} if gained else {}, rule)


def hold_to_full(turn: Turn, actor: str, changed: Container[str], rule: Rule) -> None:
    """If their health is among the fields that have `changed`, it goes no higher than full."""
    health = turn.stack.health
    if health and qualified(line := health_line(turn.stack, health)) in changed:
        left, full = health_of(turn, actor, health)
        if left > full:
            alter(turn, actor, {line: _value(health, line, full, full)}, rule)


def _value(health: HealthSpec, line: SheetField, left: int, full: int) -> Any:
    """What the sheet says when so much is left."""
    number, kind = full - left if health.wounds else left, line.field.kind
    if kind.form != "N":
        return kind.choices[min(max(number, 0), len(kind.choices) - 1)]
    return number if kind.valid(number) else 0


def review_looks(turn: Turn) -> None:
    """Tells the other sides when a private actor has come to look better or worse."""
    if Private not in turn.world.tables:
        return
    touched = {(world.scene, key): world for world, component, key, _ in turn.decision.journal if component}
    for (_, actor), world in touched.items():
        if (private := world.find(Private, actor)) and whereabouts(world, actor) is world:
            with turn.within(world.scene):
                if (word := health_word(turn, actor)) != private.word:
                    turn.emit(Looks(actor, word, bool(private.word) and turn.in_play(actor)), HEALTH)


@rules.evolve
def looks(world: World, event: Looks) -> None:
    world.update(Private, event.actor, word=event.word)


@evolves_sheet(rules)
def note_starting_health(world: World, event: ActorAdded, stack: Stack) -> None:
    lines = [health_line(stack, g.health) for g in stack.games.values() if g.health and not g.health.wounds]
    if lines:
        values = sheets.read(world, event.actor, lines)
        world.put(StartingHealth({qualified(line): value for line, value in values.items()}), event.actor)
