"""Checking an adopted what-if in a log, and saying what it changed."""

from collections.abc import Iterator

from turnlog.analysis.known_dice import CarriedDice
from turnlog.dice.sources import Dice
from turnlog.log.log import Log
from turnlog.log.record import Record


class Amendment:
    """A rewind that adopts a what-if, and the records after it that replay play."""

    def __init__(self, log: Log, rewind: Record) -> None:
        self.log, self.n, self.reason = log, rewind.n, rewind.extras.reason
        self.first, self.last = log.rewinds[rewind.n], rewind.n + (rewind.extras.adopts or 0)
        self._carried: CarriedDice | None = None

    def original(self, record: Record) -> Record | None:
        """The record that one of the amendment's own stands for."""
        replays = record.extras.replays or 0
        # One from before the rewind's own start was undone by an earlier rewind, or else it still stands.
        stands = any(first <= replays <= last for first, last in self.log.lineage(self.first - 1))
        return self.log.record(replays) if 1 <= replays < self.n and not stands else None

    def dice_for(self, record: Record, fresh: Dice) -> CarriedDice:
        self._carried = self._carried or CarriedDice(self.log.records(self.first, self.n - 1), fresh)
        self._carried.fresh = fresh
        return self._carried.first_from(self.original(record))

    def faults(self) -> Iterator[str]:
        """Each post may bring only its own dice, and only once."""
        if self.last > len(self.log):
            yield f"the what-if that record {self.n} adopts is not all there"
        stood_for = [n for record in self.log.records(self.n + 1, self.last) if (n := record.extras.replays)]
        if stood_for != sorted(set(stood_for)):
            yield f"the what-if that record {self.n} adopts replays records out of their order"

    def told(self) -> Iterator[str]:
        """What differs from the posts that it undid. It is worked out from the records, so it cannot leave any out."""
        stood = {n for first, last in self.log.lineage(self.n - 1) for n in range(max(first, self.first), last + 1)}
        for record in self.log.records(self.n + 1, self.last):
            original = self.original(record)
            if original is None:
                yield f'Record {record.n} is inserted: "{record.line}"'
            elif original.line != record.line:
                yield f'Record {original.n}, "{original.line}", is replaced by record {record.n}: "{record.line}"'
            elif original.n not in stood:
                yield f"Record {original.n}, which had been rewound, is brought back as record {record.n}"
            stood.discard(original.n if original else 0)
        yield from (f'Record {n} is dropped: "{self.log.record(n).line}"' for n in sorted(stood))


def amendments(log: Log) -> list[Amendment]:
    rewinds = (log.record(n) for n in log.rewinds)
    return [Amendment(log, rewind) for rewind in rewinds if rewind.extras.adopts is not None]
