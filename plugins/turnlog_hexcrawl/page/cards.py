"""A party's clock and stores, as the table's page shows them."""

from collections.abc import Iterator

from turnlog import Gauge, Look
from turnlog_hexcrawl.book import rules

_SHOWN = ("day", "watch", "rations", "water", "duty")


@rules.describes
def describe(look: Look, name: str) -> Iterator[Gauge]:
    sheet = look.sheet(name)
    for field in (each for each in _SHOWN if sheet.get(each) is not None):
        value = sheet[field]
        yield Gauge(field.capitalize(), value if isinstance(value, str) else int(value))
