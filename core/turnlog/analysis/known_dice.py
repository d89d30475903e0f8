"""Dice that are read from records instead of a key."""

from collections.abc import Iterable
from hashlib import blake2b

from turnlog.dice.sources import HYPOTHETICAL, ROLLED, Address, Dice, Faces, KeyedDice
from turnlog.log.record import Record, Roll


def _by_address(records: Iterable[Record]) -> dict[Address, list[Roll]]:
    """A roll that was partly reported has several parts at one address."""
    rolls: dict[Address, list[Roll]] = {}
    for record in records:
        for roll in record.rolls:
            if roll.sides:
                rolls.setdefault(address_of(record, roll), []).append(roll)
    return rolls


def address_of(record: Record, roll: Roll) -> Address:
    return record.id, roll.owner, roll.name, roll.by, roll.occurrence, roll.sides


def throwaway_dice(salt: bytes) -> KeyedDice:
    """For a what-if. Their faces say nothing about the real key."""
    dice = KeyedDice(blake2b(salt, digest_size=32, person=b"turnlog what-if").digest())
    dice.source = HYPOTHETICAL
    return dice


def _faces(records: Iterable[Record]) -> dict[Address, Faces]:
    """A replayed roll is at the address of the one that it stands for, and the later counts."""
    return {
        at: sum((part.faces for part in parts), ()) for record in records for at, parts in _by_address([record]).items()
    }


class CarriedDice:
    """The faces that earlier records had, and past those the `fresh` dice's."""

    def __init__(self, records: Iterable[Record], fresh: Dice) -> None:
        self.fresh, self.source = fresh, fresh.source
        self._exact, self._own = _faces(records), dict[Address, Faces]()
        # A change can move a held roll into another record, where it is still the same action's roll.
        self._moved = {at[1:]: faces for at, faces in reversed(self._exact.items())}

    def first_from(self, record: Record | None) -> "CarriedDice":
        """Names the record that is about to be replayed, whose own faces come before any others at their address."""
        self._own = _faces([record] if record else [])
        return self

    def throw(self, address: Address, count: int) -> tuple[Faces, int]:
        known = (self._own.get(address) or self._exact.get(address) or self._moved.get(address[1:], ()))[:count]
        fresh = self.fresh.throw(address, count)[0] if len(known) < count else ()
        self.source = self.fresh.source
        return known + fresh[len(known) :], len(known)


class RecordedDice:
    """For an audit without the key: one record's own faces, each with the source that it claims."""

    source = HYPOTHETICAL

    def __init__(self, record: Record) -> None:
        self._rolls = _by_address([record])

    def throw(self, address: Address, count: int) -> tuple[Faces, int]:
        parts = self._rolls.get(address, [])
        faces = sum((part.faces for part in parts), ())[:count]
        carried = any(part.source == "carried" for part in parts)
        given = sum(len(part.faces) for part in parts if part.source in ("reported", "carried"))
        self.source = ROLLED if parts and parts[-1].source == "rolled" else HYPOTHETICAL
        possible = tuple(min(max(face, 1), address[-1]) for face in faces)
        return possible + (1,) * (count - len(faces)), min(given, count) if carried else 0
