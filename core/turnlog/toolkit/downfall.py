"""Going out when health, morale or the like is spent, and coming back when the GM restores it."""

from collections.abc import Callable, Sequence

from turnlog.engine.core.roster import ActorAdded, ActorReturned, Corrected
from turnlog.engine.core.vocabulary import ActorOut
from turnlog.engine.declarations import several
from turnlog.engine.fields.data import Component
from turnlog.engine.look import Look
from turnlog.engine.ruleset import Ruleset
from turnlog.engine.specs import Rule
from turnlog.engine.turn import Turn
from turnlog.engine.world import World


class Fallen(Component):
    cause: str


class Downfall:
    """Keeps being out in step with `is_spent` when an actor is added, or `set` changes one of `fields`.

    A correction brings back only those whom this put out, and no one who fled or whom the GM ruled out.
    """

    def __init__(
        self,
        rules: Ruleset,
        rule: Rule,
        fields: str | Sequence[str],
        is_spent: Callable[[Look, str], bool],
        how: str | Callable[[Look, str], str] = "is out of the fight",
    ) -> None:
        self._rule, self._fields, self._is_spent, self._how = rule, frozenset(several(fields)), is_spent, how
        rules.evolve(_fell_or_rose)
        rules.listen(self._added)
        rules.listen(self._corrected)

    def check(self, turn: Turn, actor: str, rule: Rule | None = None) -> None:
        """Puts the actor out if they are spent. `rule` is cited in place of the usual one."""
        if self._is_spent(turn, actor):
            self.fall(turn, actor, rule)

    def fall(self, turn: Turn, actor: str, rule: Rule | None = None) -> None:
        """Puts the actor out, unless they already are."""
        if turn.in_play(actor):
            how = self._how if isinstance(self._how, str) else self._how(turn, actor)
            turn.emit(ActorOut(actor, how, self._rule.id), rule or self._rule)

    def has_fallen(self, look: Look, actor: str) -> bool:
        """Whether this is why the actor is out."""
        return look.world.find(Fallen, actor) == Fallen(self._rule.id)

    def _added(self, turn: Turn, event: ActorAdded) -> None:
        self.check(turn, event.actor)

    def _corrected(self, turn: Turn, event: Corrected) -> None:
        if self._fields.isdisjoint(event.values) or turn.world.kind_of(event.name) != "actor":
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
