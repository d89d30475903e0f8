"""A deck of cards. Nothing is shuffled in advance: each draw is a roll among the cards that are left.

So a draw is addressed, audited and counted in odds as any roll is, and the log never holds the order of the deck.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Annotated

from turnlog.kernel.look import Look
from turnlog.kernel.turn import Turn
from turnlog.registry.ruleset import Ruleset
from turnlog.registry.specs import Rule
from turnlog.schema.data import Component, Event, GmAction
from turnlog.schema.markers import FreeText, Name, Unlisted
from turnlog.schema.names import fold, parts_of, row_key, unknown
from turnlog.state.world import World

PLAYING_CARDS = tuple(f"{rank}{suit}" for rank in (*range(2, 11), *"JQKA") for suit in "CDHS")
"""The usual 52, from 2C up to AS."""


class Pile(Component):
    """What one actor has drawn from one deck since it was shuffled. Others count only the cards that they saw."""

    cards: tuple[str, ...] = ()


class FaceUp(Pile):
    pass


class FaceDown(Pile):
    gm_only = True


class OnTop(Component):
    """Cards that were reported and are not drawn yet, each after whom it is for, or "" for anyone."""

    gm_only = True
    cards: tuple[tuple[str, str], ...] = ()


class Deck:
    """Gives a ruleset a roll and a GM's verb called `name`, and the events NAME-drawn and NAME-shuffled.

    The verb reports cards that were drawn from a real deck, for the next draws to take.
    """

    def __init__(self, rules: Ruleset, rule: Rule, cards: Iterable[str] = PLAYING_CARDS, name: str = "cards") -> None:
        self.cards, self._rule, self._name = tuple(cards), rule, name
        self._key = f"{rules.name}.{name}"
        # How many cards are left would tell players how many were drawn unseen.
        rules.roll(name, secret=True)

        @rules.action(name, anytime=True, secret=True)
        class Report(GmAction):
            """Report cards that were drawn at the table. The next draws take them, in this order."""

            cards: tuple[FreeText, ...]
            for_: Annotated[Name | None, "they go to this actor alone"] = None

        @rules.event(f"{name}-reported", "Drawn at the table: {cards:list}.", gm_only=True, audited=True)
        class Reported(Event):
            cards: tuple[FreeText, ...]
            actor: Name | None

        told = "{actor} draws {card}{face-down? face down}{reported?, as reported}{was-out?, although it was out}."

        @rules.event(f"{name}-drawn", told)
        class Drawn(Event):
            actor: Name
            card: FreeText
            face_down: Unlisted[bool]
            reported: Unlisted[bool]
            was_out: Unlisted[bool]

        @rules.event(f"{name}-shuffled", "The deck is shuffled.")
        class Shuffled(Event):
            pass

        @rules.decide
        def report(turn: Turn, action: Report) -> None:
            turn.emit(Reported(self._still_in(turn, action.cards), action.for_), rule)

        @rules.evolve
        def reported(world: World, event: Reported) -> None:
            more = tuple((event.actor or "", card) for card in event.cards)
            world.put(OnTop(self._on_top(world) + more), row_key(self._key))

        @rules.evolve
        def drawn(world: World, event: Drawn) -> None:
            pile: type[Pile] = FaceDown if event.face_down else FaceUp
            key = row_key(self._key, event.actor)
            world.put(pile((*world.get(pile, key).cards, event.card)), key)
            if event.reported and (taken := self._reported_for(world, event.actor)):
                on_top = list(self._on_top(world))
                on_top.remove(taken)
                world.put(OnTop(tuple(on_top)), row_key(self._key))

        @rules.evolve
        def shuffled(world: World, event: Shuffled) -> None:
            for pile, key in self._piles(world):
                world.drop(pile, key)

        self._drawn, self._shuffled = Drawn, Shuffled

    def draw(self, turn: Turn, actor: str, *, face_down: bool = False) -> str:
        """One card. If it is `face_down`, no other player is told. An empty deck is shuffled first."""
        if reported := self._reported_for(turn.world, actor):
            card = reported[1]
        else:
            if not self._unclaimed(turn):
                self.shuffle(turn)
            left = self._unclaimed(turn) or self.cards
            card = left[turn.roll(self._name, 1, len(left), by=actor)[0] - 1]
        event = self._drawn(actor, card, face_down, reported is not None, card not in self.left(turn))
        turn.emit(event, self._rule, seen_by=[actor] if face_down else None)
        return card

    def shuffle(self, turn: Turn) -> None:
        """Puts every card back."""
        turn.emit(self._shuffled(), self._rule)

    def left(self, look: Look) -> list[str]:
        """The cards that have not been drawn. In a player's view, those that were not seen to be."""
        world = look.world
        return _without(self.cards, [card for pile, key in self._piles(world) for card in world.get(pile, key).cards])

    def _unclaimed(self, look: Look) -> list[str]:
        return _without(self.left(look), [card for _, card in self._on_top(look.world)])

    def _piles(self, world: World) -> list[tuple[type[Pile], str]]:
        return [(pile, key) for pile in (FaceUp, FaceDown) for key in world.all(pile) if parts_of(key)[1] == self._key]

    def _on_top(self, world: World) -> tuple[tuple[str, str], ...]:
        return world.get(OnTop, row_key(self._key)).cards

    def _reported_for(self, world: World, actor: str) -> tuple[str, str] | None:
        on_top = self._on_top(world)
        return next((each for whom in (actor, "") for each in on_top if each[0] == whom), None)

    def _still_in(self, turn: Turn, typed: Sequence[str]) -> tuple[str, ...]:
        """A card that was drawn may be reported, since the deck may be shuffled before it is taken."""
        spelt = {fold(card): card for card in self.cards}
        free = _without(self.cards, [card for _, card in self._on_top(turn.world)])
        for word in typed:
            if fold(word) not in spelt:
                turn.refuse(self._rule, "{problem}", problem=unknown("card", word, self.cards))
            if spelt[fold(word)] not in free:
                turn.refuse(self._rule, "{card} has been reported already", card=spelt[fold(word)])
            free.remove(spelt[fold(word)])
        return tuple(spelt[fold(word)] for word in typed)


def _without(cards: Sequence[str], gone: Sequence[str]) -> list[str]:
    return list((Counter(cards) - Counter(gone)).elements())
