"""Going out when health, morale or the like is spent, and coming back when the GM restores it."""

from collections.abc import Callable, Sequence

from turnlog.kernel.look import Look
from turnlog.kernel.turn import Turn
from turnlog.kernel.vocabulary import ActorOut, ActorReturned, Died
from turnlog.registry.checks import several
from turnlog.registry.hooks import evolves_in_every_game
from turnlog.registry.ruleset import Ruleset
from turnlog.registry.specs import Rule
from turnlog.rules.corrections import Corrected
from turnlog.rules.roster import ActorAdded
from turnlog.schema.data import Component
from turnlog.state.world import World


class Fallen(Component):
    cause: str


class Downfall:
    """Keeps being out in step with `is_spent` when an actor is added, or `set` changes one of `fields`.

    A correction brings back only those whom this put out, and no one who fled or whom the GM ruled out.
    Whoever falls is dead or gone, unless `is_dead(look, actor)` is given and says that they are only down.
    """

    def __init__(
        self,
        rules: Ruleset,
        rule: Rule,
        fields: str | Sequence[str],
        is_spent: Callable[[Look, str], bool],
        how: str | Callable[[Look, str], str] = "is out of the fight",
        *,
        is_dead: Callable[[Look, str], bool] | None = None,
    ) -> None:
        self._owner, self._is_dead = rules.name, is_dead
        self._rule, self._fields, self._is_spent, self._how = rule, frozenset(several(fields)), is_spent, how
        rules.carry(Fallen)
        rules.listen(self._added)
        # A wound is the same wound outside its game's scenes, so mending it there brings the actor back too.
        evolves_in_every_game(rules, _fell_or_rose)
        rules.listen_in_every_game(self._corrected)

    def check(self, turn: Turn, actor: str, rule: Rule | None = None) -> None:
        """Puts the actor out if they are spent. `rule` is cited in place of the usual one."""
        if self._is_spent(turn, actor):
            self.fall(turn, actor, rule)

    def fall(self, turn: Turn, actor: str, rule: Rule | None = None) -> None:
        """Puts the actor out, unless they already are."""
        alive = self._is_dead is not None and not self._is_dead(turn, actor)
        if turn.in_play(actor):
            how = self._how if isinstance(self._how, str) else self._how(turn, actor)
            turn.emit(ActorOut(actor, how, self._rule.id, alive), rule or self._rule)
        elif turn.is_down(actor) and not alive:
            turn.emit(Died(actor), rule or self._rule)

    def has_fallen(self, look: Look, actor: str) -> bool:
        """Whether this is why the actor is out."""
        return look.world.find(Fallen, actor) == Fallen(self._rule.id)

    def _added(self, turn: Turn, event: ActorAdded) -> None:
        self.check(turn, event.actor)

    def _corrected(self, turn: Turn, event: Corrected) -> None:
        if turn.world.kind_of(event.name) != "actor":
            return
        lines = turn.stack.sheets["actor"]
        own = {lines.spelling(f"{self._owner}.{field}") or field for field in self._fields}
        if own.isdisjoint(map(lines.spelling, event.values)):
            return
        if self._is_spent(turn, event.name):
            self.fall(turn, event.name)
        elif self.has_fallen(turn, event.name):
            turn.emit(ActorReturned(event.name), self._rule)


def _fell_or_rose(world: World, event: ActorOut | ActorReturned) -> None:
    if isinstance(event, ActorOut) and event.cause:
        world.put(Fallen(event.cause), event.actor)
    else:
        world.drop(Fallen, event.actor)
