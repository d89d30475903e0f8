"""Playing out a declared turn, from the highest initiative down."""

from collections import Counter
from collections.abc import Collection
from fractions import Fraction

from turnlog import Event, GmAction, Name, Terms, Turn, TurnEnded, TurnStarted, Unlisted, World
from turnlog.toolkit.plane import Point
from turnlog_wod import defence
from turnlog_wod.arrival import ARRIVAL, Away, draw_nearer, is_present
from turnlog_wod.attack import EXTRA, roll_attack
from turnlog_wod.book import Choices, rules
from turnlog_wod.flank import FLANK, FlankLapsed, Yielded, is_helpless, why_no_partner
from turnlog_wod.head_start import HEAD_START, time_shot
from turnlog_wod.health import wound_penalty
from turnlog_wod.initiative import Rank, initiative, moments, present, roll_missing
from turnlog_wod.movement import cover_at, position
from turnlog_wod.plans import ABILITIES, TURN, Clock, Plan, Strike, action_terms, split_of, waived_on
from turnlog_wod.pool import WHOLE
from turnlog_wod.pursuit import Routes
from turnlog_wod.rate import MOVE_AND_ACT, free_yards, move_penalty


@rules.action("resolve", rolls={"initiative": 10})
class Resolve(GmAction):
    """Lock, roll any missing initiative, play the turn and open the next."""


@rules.event("attack-lapsed", "{attacker}'s attack on {target} is not made, because {why}.")
class AttackLapsed(Event):
    attacker: Name
    target: Name
    why: str


@rules.event(
    "slowed",
    "Moving {yards:yard/yards}{free?, of which {free} are free,| while wounded} "
    "costs {actor}'s action {dice:die/dice}.",
    working="{free?Half the run, {free:yard/yards}, is free; each whole yard past that costs a die|"
    "For the wounded, every whole yard costs a die}",
    private="Moving {yards:yard/yards} costs {actor}'s action some dice.",
)
class Slowed(Event):
    actor: Name
    yards: Fraction
    dice: int
    free: Fraction


@rules.event("resolved", "Turn {turn} is over.")
class Resolved(Event):
    turn: int
    keeps_initiative: Unlisted[bool]


@rules.decide
def resolve(turn: Turn, action: Resolve) -> None:
    number, plans = turn.world.get(Clock).turn, turn.world.all(Plan)
    actors = present(turn)
    for actor, plan in plans.items():
        if is_present(turn, actor):
            continue
        if turn.in_play(actor) and waived_on(turn, actor, plan.parts, ARRIVAL):
            actors.append(actor)
            continue
        for strike in plan.strikes:
            with turn.resume(strike.ticket, actor):
                why = f"{actor} is {'away' if turn.in_play(actor) else 'out'}"
                turn.emit(AttackLapsed(actor, strike.target, why), TURN)
    roll_missing(turn, actors)
    Resolution(turn, actors).play()
    for plan in plans.values():
        for part in plan.parts:
            turn.release(part.ticket)
    for actor in actors:
        turn.emit(TurnEnded(actor, number), TURN)
    draw_nearer(turn)
    turn.emit(Resolved(number, turn.options(Choices).initiative == "once"), TURN)
    for actor in present(turn):
        turn.emit(TurnStarted(actor, number + 1, silent=True), TURN)


@rules.evolve
def resolved(world: World, event: Resolved) -> None:
    world.put(Clock(event.turn + 1))
    for actor in world.all(Plan):
        world.drop(Plan, actor)
    if not event.keeps_initiative:
        for actor in world.all(Rank):
            world.put(Rank(), actor)


class Resolution:
    def __init__(self, turn: Turn, actors: list[str]) -> None:
        self.turn, self.moments = turn, moments(turn, actors)
        self.plans = {actor: turn.world.get(Plan, actor) for actor in actors}
        self.routes = Routes(turn, self.plans)
        self.free = {actor: free_yards(turn, actor) for actor, plan in self.plans.items() if plan.legs}
        self.slowed: dict[str, int] = {}
        """The dice that moving costs each actor's action."""
        self.yielding: dict[str, list[tuple[str, Strike]]] = {}
        """By ally, the flankers who wait to strike with them."""
        self.defences: dict[int, int] = {}
        """By ticket, the successes left in each defence that has been rolled."""
        self.moment: frozenset[str] = frozenset()
        """Those whose initiative has come up, and who move at once."""
        self.acting: dict[str, int] = {}
        """Those who act at this moment, and what wounds cost each as it began. Blows made at once all land."""
        strikes = [each for plan in self.plans.values() for each in plan.strikes if not each.extra]
        self.threats = Counter(each.target for each in strikes)
        """How many ordinary attacks on each actor are still to come."""
        self.shots = Counter(each.target for each in strikes if each.weapon == "firearm")
        """How many of those are shots."""

    def play(self) -> None:
        for moment in self.moments:
            self.moment = frozenset(moment)
            self._begin(self._with_flankers(moment))
            for actor in moment:
                self._act(actor)
            self.routes.announce_safe(self.threats, self.shots)
        self.routes.announce_rest()
        for moment in self.moments:
            self._begin(moment)
            for actor in moment:
                for strike in self.plans[actor].strikes:
                    if strike.extra:
                        self._extra(actor, strike)

    def _begin(self, actors: list[str]) -> None:
        self.acting = {actor: wound_penalty(self.turn, actor) for actor in actors if self.turn.in_play(actor)}

    def _with_flankers(self, moment: list[str]) -> list[str]:
        acting, found = dict.fromkeys(moment), list(moment)
        while found:
            for flanker, _ in self.yielding.get(found.pop(), ()):
                if flanker not in acting:
                    acting[flanker] = None
                    found.append(flanker)
        return list(acting)

    def _act(self, actor: str) -> None:
        turn, able = self.turn, actor in self.acting
        if able:
            self.routes.set_off(actor)
        own = [strike for strike in self.plans[actor].strikes if not strike.extra]
        now = [strike for strike in own if not (able and self._yields(actor, strike))]
        for flanker, strike in self._release(actor, {each.target for each in now} if able else None):
            self._flank(flanker, strike, actor, able)
        for strike in now:
            self._strike(actor, strike, initiative(turn, actor), self._flanks_alone(actor, strike))

    def _flanks_alone(self, actor: str, strike: Strike) -> bool:
        """Whether a strike flanks without an ally's help."""
        if not strike.flank:
            return False
        turn, target = self.turn, strike.target
        with turn.resume(strike.ticket, actor):
            if is_helpless(turn, target) or turn.waives(FLANK):
                return True
            if (strike.ally is None or strike.extra) and actor in self.acting and turn.in_play(target):
                why = "an extra action cannot yield" if strike.ally else f"{target} is no longer stunned or held"
                turn.emit(FlankLapsed(actor, target, why), FLANK)
        return False

    def _release(self, ally: str, targets: Collection[str] | None) -> list[tuple[str, Strike]]:
        """Those who were waiting for the ally to attack these targets, or any target. They wait no longer."""
        waiting = self.yielding.get(ally, [])
        ready = [each for each in waiting if targets is None or each[1].target in targets]
        self.yielding[ally] = [each for each in waiting if targets is not None and each[1].target not in targets]
        return ready

    def _yields(self, actor: str, strike: Strike) -> bool:
        if strike.ally is None:
            return False
        with self.turn.resume(strike.ticket, actor):
            why = (
                why_no_partner(self.turn, actor, strike, strike.ally)
                if strike.ally in self.plans
                else "their ally is not there"
            )
            if why is None:
                self.yielding.setdefault(strike.ally, []).append((actor, strike))
                self.turn.emit(Yielded(actor, strike.target, strike.ally), FLANK)
            elif not self._flanks_alone(actor, strike):
                self.turn.emit(FlankLapsed(actor, strike.target, why), FLANK)
        return why is None

    def _flank(self, nearest: str, blow: Strike, lead: str, lead_strikes: bool) -> None:
        """Strikes at `lead`'s moment, after anyone who yielded to the flanker in turn."""
        chain, found = [], [(nearest, blow, lead_strikes)]
        while found:
            flanker, strike, together = link = found.pop()
            chain.append(link)
            found += [(*each, together or flanker in self.acting) for each in self._release(flanker, (strike.target,))]
        for flanker, strike, together in reversed(chain):
            flanking = together or self._flanks_alone(flanker, strike)
            if not flanking and flanker in self.acting:
                with self.turn.resume(strike.ticket, flanker):
                    self.turn.emit(FlankLapsed(flanker, strike.target, "their ally is out"), FLANK)
            self._strike(flanker, strike, initiative(self.turn, lead), flanking)

    def _strike(self, actor: str, strike: Strike, moment: int, flanking: bool) -> None:
        turn = self.turn
        self.threats[strike.target] -= 1
        self.shots[strike.target] -= strike.weapon == "firearm"
        with turn.resume(strike.ticket, actor):
            if self._lapses(actor, strike):
                return
            own, theirs = self.routes.of(actor), self.routes.of(strike.target)
            along = own.strikes_at[strike.ticket]
            own.announce(turn, along)
            start = own.point(along)
            at_once = strike.target in self.moment
            caught = (
                time_shot(turn, actor, start, moment, theirs)
                if strike.weapon == "firearm"
                else self.routes.meet(actor, start, strike, theirs, at_once)
            )
            if caught is not None:
                theirs.caught_at = caught
                line = start, theirs.point(caught)
                self._roll(actor, strike, line, self._penalties(actor), flanking)

    def _extra(self, actor: str, strike: Strike) -> None:
        turn, target = self.turn, strike.target
        with turn.resume(strike.ticket, actor):
            if self._lapses(actor, strike):
                return
            line, route = (position(turn, actor), position(turn, target)), self.routes.of(target)
            leaning_out = not route.stretches and (route.strikes_at or route.strikes_after)
            cover = cover_at(turn, line[1]) if strike.weapon == "firearm" and not leaning_out else None
            if cover and not turn.waives(HEAD_START):
                turn.emit(
                    AttackLapsed(actor, target, f"extra actions follow all movement, and {target} is behind {cover}"),
                    EXTRA,
                )
                return
            self._roll(actor, strike, line, (("wounds", -self.acting[actor]),), self._flanks_alone(actor, strike))

    def _lapses(self, actor: str, strike: Strike) -> bool:
        turn, target = self.turn, strike.target
        if actor not in self.acting:
            why = f"{actor} is out"
        elif not turn.in_play(target):
            why = f"{target} {'is already out' if turn.world.kind_of(target) else 'has left the game'}"
        elif turn.world.get(Away, target).away and not turn.waives(ARRIVAL):
            why = f"{target} is away"
        else:
            return False
        turn.emit(AttackLapsed(actor, target, why), TURN)
        return True

    def _roll(self, actor: str, strike: Strike, line: tuple[Point, Point], penalties: Terms, flanking: bool) -> None:
        turn, target = self.turn, strike.target

        def defend(successes: int) -> int:
            return defence.cancel(turn, target, actor, successes, self._penalties, self.defences)

        pool = action_terms(turn, actor, ABILITIES[strike.weapon], penalties)
        split = WHOLE if strike.extra else split_of(turn, actor, self.plans[actor], penalties)
        roll_attack(turn, actor, strike, line, pool, split, flanking, defend)

    def _penalties(self, actor: str) -> Terms:
        wounds = self.acting[actor] if actor in self.acting else wound_penalty(self.turn, actor)
        yards = self.routes.of(actor).yards
        if yards and actor not in self.slowed:
            free, waived = self.free[actor], waived_on(self.turn, actor, self.plans[actor].parts, MOVE_AND_ACT)
            self.slowed[actor] = dice = 0 if waived else move_penalty(self.turn, actor, yards, free)
            if dice:
                self.turn.emit(Slowed(actor, yards, dice, free), MOVE_AND_ACT)
        return ("wounds", -wounds), ("movement", -self.slowed.get(actor, 0))
