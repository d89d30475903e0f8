"""Finding what `undo` takes back."""

from turnlog.errors import InputError
from turnlog.log.log import Log


def start_of_last_post(log: Log) -> int:
    """The first record of the latest post that did something and has not been rewound."""
    last = len(log)
    while last:
        first = last
        while first > 1 and ((extras := log.record(first).extras).continues or extras.replays is not None):
            first -= 1
        if first == last and last in log.rewinds:
            last = log.rewinds[last] - 1
        elif all(record.refused for record in log.records(first, last)):
            last = first - 1
        else:
            return first
    raise InputError("there is nothing to undo")
