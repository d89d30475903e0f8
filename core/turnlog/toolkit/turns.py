"""One turn each per round, in order of initiative or as a game chooses."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import filterfalse

from turnlog.dice.expressions import parse_expression
from turnlog.kernel.look import Look
from turnlog.kernel.turn import Turn
from turnlog.kernel.vocabulary import TurnEnded, TurnStarted
from turnlog.registry.ruleset import Ruleset
from turnlog.registry.specs import Next, Rule
from turnlog.schema.data import Action
from turnlog.state.characters import Grouped
from turnlog.toolkit.budget import ActionSpent, ActionsUsed, TurnBudget
from turnlog.toolkit.holding import Contest, Holding, TurnResumed
from turnlog.toolkit.ranks import by_initiative
from turnlog.toolkit.rounds import (
    EVOLVERS,
    Acted,
    AskTurn,
    End,
    Initiative,
    InitiativeRolled,
    NextRoundOrdered,
    Ordered,
    Queue,
    Rank,
    RollInitiative,
    Round,
    Start,
    TieBreaks,
    TieBroken,
    Ties,
    Unfinished,
    as_seen,
    cursor_in,
    has_turn_left,
    next_in_queue,
    next_in_the_open,
    next_round_ordered,
    whose_turn,
)
from turnlog.toolkit.turn_panel import turn_panel


class TurnOrder:
    """Gives a ruleset `initiative`, `start`, `end`, `ask turn`, the turn events and the calculation `next-actor`.

    `initiative` is a dice expression, or `f(turn, actor)`, which rolls "initiative" and honours a reported total.
    `ties(look, actor)` gives the tie-breaks of someone whose initiative was set instead of rolled.
    With `actions`, a turn has so many, which `turn.spend_action` counts.
    `choose(look, waiting)` picks who goes next from those who have yet to act; None leaves it to initiative.
    A group rolls once. If it was spread over a map, or met on the road, it shares a turn; with `groups`, any does.
    `new_round(turn, number)` runs before each round. With `each_round`, initiative is then rolled afresh.
    `holding` adds the verbs `hold` and `interrupt`. It may be `f(turn, actor, other)`, a contest to get in first.
    """

    def __init__(
        self,
        rules: Ruleset,
        rule: Rule,
        initiative: str | Callable[[Turn, str], Initiative],
        rolls: Mapping[str, int | None] | None = None,
        ties: Callable[[Look, str], Ties] | None = None,
        *,
        actions: int | None = None,
        choose: Callable[[Look, list[str]], str | None] | None = None,
        groups: bool = False,
        new_round: Callable[[Turn, int], None] | None = None,
        each_round: bool = False,
        holding: bool | Contest = False,
    ) -> None:
        self._groups, self._new_round, self._each_round = groups, new_round, each_round
        self._last_steps: list[Callable[[Turn, str], bool]] = []
        self._initiative = _rolling(initiative) if isinstance(initiative, str) else initiative
        self._rule, self._ties, self._actions, self._choose = rule, ties, actions, choose
        rolls = rolls or {"initiative": None}
        rules.action("initiative", rolls=rolls, when_down=True, group_total="initiative-rolled")(RollInitiative)
        rules.action("start", rolls=rolls)(Start)
        rules.action("end", when_down=True)(End)
        text = "{actor}'s initiative is {total}{bonus?, and they act in the bonus round}."
        rules.event("initiative-rolled", text, working="{working}")(InitiativeRolled)
        rules.event("tie-broken", "{first} and {second} both have {total}; {first} goes first, by {by}.")(TieBroken)
        rules.event("ordered", quiet=True, gm_only=True)(Ordered)
        if new_round or each_round:
            rules.event("next-round-ordered", quiet=True, gm_only=True)(NextRoundOrdered)
            rules.evolve(next_round_ordered)
        if holding:
            Holding(rules, rule, holding if callable(holding) else None)
        rules.question("turn")(AskTurn)
        rules.answer(rule, "{actor?Round {round}: it is {actor}'s turn|It is no one's turn}.")(whose_turn)
        rules.state(lasts=False)(Rank)
        self._next_actor = rules.calculation("next-actor", rule)(self._whoever_is_next)
        for decider in (self._roll, self._start, self._end):
            rules.decide(decider)
        for evolver in EVOLVERS:
            rules.evolve(evolver)
        rules.settle(self._pass_on_if_gone)
        rules.routine(self.next)
        rules.legal(self._legal)
        rules.scene(turn_panel)
        if actions is not None:
            TurnBudget(rules, rule, rules.state(lasts=False)(ActionsUsed), at_end=())
            rules.spends_action(self._spend)

    def started(self, look: Look) -> bool:
        return look.world.get(Round).started

    def current(self, look: Look) -> str | None:
        return as_seen(look).current

    def round(self, look: Look) -> int:
        return as_seen(look).number

    def may_act(self, look: Look, actor: str) -> bool:
        """Whether it is their turn, with an action left if those are counted. Before `start`, anyone may."""
        spare = self._actions is None or not self.started(look) or self._left(look, actor) > 0
        return spare and self.is_up(look, actor)

    def is_up(self, look: Look, actor: str) -> bool:
        """Whether it is their turn, or their group's. Before `start`, it is anyone's."""
        now = as_seen(look)
        return not now.started or now.current == actor or self._shares_turn(look, actor, now)

    def in_turn(self, look: Look, actor: str) -> bool:
        """Whether what they do counts against a turn: the fight has started, and they are up."""
        return self.started(look) and self.is_up(look, actor)

    def _shares_turn(self, look: Look, actor: str, now: Round) -> bool:
        world, group = look.world, self._group(look, actor)
        if group is None or not now.current or group != self._group(look, now.current):
            return False
        return world.get(Rank, actor) == world.get(Rank, now.current) and has_turn_left(world, actor, now.number)

    def _group(self, look: Look, actor: str) -> str | None:
        grouped = look.world.find(Grouped, actor)
        return grouped.group if grouped and (grouped.together or self._groups) else None

    def waiting(self, look: Look) -> list[str]:
        """Those who have yet to begin a turn in this round, by initiative."""
        world, number = look.world, look.world.get(Round).number
        return [actor for actor in world.get(Queue).names[cursor_in(look) :] if has_turn_left(world, actor, number)]

    def end_turn(self, turn: Turn, actor: str) -> None:
        """What `end` does, for a verb of the game's own that also ends a turn."""
        now = turn.world.get(Round)
        if now.started and now.current != actor:
            turn.refuse(self._rule, "it is {current}'s turn, not {actor}'s", actor=actor, current=now.current)
        turn.emit(TurnEnded(actor, now.number), self._rule)

    def before_end(self, step: Callable[[Turn, str], bool]) -> None:
        """`step(turn, actor)` runs when they declare `end`. If it returns True, their turn goes on."""
        self._last_steps.append(step)

    def require_turn(self, turn: Turn, actor: str) -> None:
        now, holds = turn.world.get(Round), self.is_up(turn, actor)
        turn.require(holds, self._rule, "it is {current}'s turn, not {actor}'s", actor=actor, current=now.current)

    def _roll(self, turn: Turn, action: RollInitiative) -> None:
        require_first_roll(turn, action.actor, turn.world.get(Rank, action.actor).initiative is not None, self._rule)
        self._roll_for(turn, action.actor)

    def _roll_for(self, turn: Turn, actor: str) -> None:
        rolled = self._initiative(turn, actor)
        turn.emit(InitiativeRolled(actor, rolled.total, rolled.working, rolled.ties, rolled.bonus), self._rule)

    def _roll_for_all(self, turn: Turn, *, afresh: bool) -> None:
        world = turn.world
        rolled = set() if afresh else {actor for actor, rank in world.all(Rank).items() if rank.initiative is not None}
        for actor, leader in yet_to_roll(turn, turn.actors(), rolled.__contains__):
            if leader is None:
                self._roll_for(turn, actor)
            else:
                ties, total = world.get(TieBreaks, leader), world.get(Rank, leader).initiative or 0
                turn.emit(InitiativeRolled(actor, total, "as their group's", ties.ties, ties.bonus), self._rule)

    def _start(self, turn: Turn, action: Start) -> None:
        if self.started(turn):
            turn.refuse(self._rule, "the fight has already started, and is in round {round}", round=self.round(turn))
        if not turn.actors():
            turn.refuse(self._rule, "there is no one to take a turn")
        if self._new_round:
            self._new_round(turn, 1)
        self._pass_on(turn)

    def _end(self, turn: Turn, action: End) -> None:
        is_theirs = self._last_steps and turn.world.get(Round).current == action.actor
        if not (is_theirs and any(step(turn, action.actor) for step in self._last_steps)):
            self.end_turn(turn, action.actor)

    def _left(self, look: Look, actor: str) -> int:
        return (self._actions or 0) - look.world.get(ActionsUsed, actor).actions_spent

    def _spend(self, turn: Turn, actor: str, cost: int | None) -> None:
        self.require_turn(turn, actor)
        if self.started(turn):
            cost, left = 1 if cost is None else cost, max(self._left(turn, actor), 0)
            template = "{actor} has {left?only {left:action/actions}|no action} left in this turn"
            turn.require(cost <= left, self._rule, template, actor=actor, left=left)
            turn.emit(ActionSpent(actor, cost), self._rule)

    def _whoever_is_next(self, look: Look) -> str | None:
        """Who acts next in this round; no one when it is over."""
        if self._choose and (waiting := self.waiting(look)) and (chosen := self._choose(look, waiting)) in waiting:
            return chosen
        return next_in_queue(look)

    def _pass_on_if_gone(self, turn: Turn) -> None:
        """Also starts the turn after an `end`, once any window that the ending opened is answered."""
        while (now := turn.world.get(Round)).started:
            if (now.current and turn.in_play(now.current)) or turn.open_window_row() or turn.upcoming:
                return
            if now.current is None:
                if not self._pass_on(turn):
                    return
            else:
                turn.emit(TurnEnded(now.current, now.number), self._rule)

    def _pass_on(self, turn: Turn) -> bool:
        now, unfinished = turn.world.get(Round), turn.world.get(Unfinished)
        if unfinished.interrupted:
            turn.emit(TurnResumed(unfinished.interrupted[0]), self._rule)
            return True
        if now.stale or not now.started:
            self._order(turn, now)
        if self._new_round or self._each_round:
            self._prepare_next_round(turn)
        number, actor = self.round(turn), self._next_actor(turn)
        if actor is None:
            if not any(map(turn.in_play, turn.world.get(Queue).names)):
                return False
            number += 1
            turn.emit(Ordered((), number, ()), self._rule)
            actor = self._next_actor(turn)
        if actor in unfinished.held:
            turn.emit(TurnEnded(actor, turn.world.get(Acted, actor).round), self._rule)
        elif actor is not None:
            turn.announce([TurnStarted(actor, number, silent=turn.ended)], self._rule, lambda: _seeming(turn, number))
        return actor is not None

    def _prepare_next_round(self, turn: Turn) -> None:
        """As soon as only the hidden have yet to act, since to players the round is then over."""
        if turn.world.get(Queue).following or not turn.actors() or not all(map(turn.is_hidden, self.waiting(turn))):
            return
        if self._new_round:
            self._new_round(turn, self.round(turn) + 1)
        self._roll_for_all(turn, afresh=self._each_round)
        turn.emit(NextRoundOrdered(by_initiative(turn, self._rule, self._ties)), self._rule)

    def _order(self, turn: Turn, now: Round) -> None:
        self._roll_for_all(turn, afresh=False)
        world, queue, known = turn.world, by_initiative(turn, self._rule, self._ties), turn.world.get(Queue).names
        number = now.number if now.started else 0 if any(world.get(TieBreaks, actor).bonus for actor in queue) else 1
        # A newcomer whose moment in this round has gone by waits for the next.
        reached = max(
            (place for place, actor in enumerate(queue) if world.get(Acted, actor).round == number), default=0
        )
        newcomers = set(queue) - set(known) if now.started and not self._choose else set()
        too_late = tuple(actor for actor in queue[:reached] if actor in newcomers and not world.find(Acted, actor))
        turn.emit(Ordered(queue, number, too_late), self._rule)

    def next(self, look: Look) -> Next | None:
        """The ruleset's routine, for one that adds a step of its own to call."""
        now = as_seen(look)
        if not now.started:
            return Next((), Start(), "not started: anyone may act") if look.actors() else None
        return _turn_of(now.current, now.number, look.world.get(Unfinished).held) if now.current else None

    def _legal(self, look: Look, actor: str) -> Iterator[Action]:
        if self.current(look) == actor:
            yield End(actor)


@lru_cache(maxsize=1024)
def _turn_of(actor: str, number: int, holding: tuple[str, ...]) -> Next:
    others = tuple(each for each in holding if each != actor)
    return Next((actor, *others), End(actor), f"round {number}", others)


def yet_to_roll(
    look: Look, actors: Sequence[str], has_rolled: Callable[[str], bool]
) -> Iterator[tuple[str, str | None]]:
    """Each actor who has no initiative, and whose they take: the first of their group to have one, or None to roll."""
    groups = {actor: row.group for actor in actors if (row := look.world.find(Grouped, actor))}
    leaders = {group: actor for actor, group in reversed(groups.items()) if has_rolled(actor)}
    for actor in filterfalse(has_rolled, actors):
        yield actor, leaders.get(groups[actor]) if actor in groups else None
        if actor in groups:
            leaders.setdefault(groups[actor], actor)


def require_first_roll(turn: Turn, actor: str, has_initiative: bool, rule: Rule) -> None:
    """A second initiative replaces the first, so a player could otherwise roll until they liked it."""
    template = "{actor} already has an initiative, and only the GM can have it rolled again"
    turn.require(not (has_initiative and turn.extras.by_player), rule, template, actor=actor)


def _seeming(turn: Turn, number: int) -> list[TurnStarted]:
    actor, number = next_in_the_open(turn, number)
    return [TurnStarted(actor, number, silent=turn.ended)] if actor else []


def _rolling(expression: str) -> Callable[[Turn, str], Initiative]:
    parse_expression(expression)

    def roll(turn: Turn, actor: str) -> Initiative:
        reported = turn.reported_total("initiative")
        if reported is not None:
            return Initiative(reported)
        return Initiative(*turn.roll_expression("initiative", expression, by=actor))

    return roll
