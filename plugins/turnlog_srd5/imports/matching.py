"""Finding in the library what other programs call by slightly other names."""

import re
from functools import cache

from turnlog import fold
from turnlog.abilities import Library
from turnlog_srd5.book import LIBRARY

_ABILITIES = Library(sorted(LIBRARY.glob("abilities/*.toml")))
_PREFIX = re.compile(r"^(?:[a-z ]+(?::| -) |[a-z]+'s )")
_OTHER_NAMES = {"ki points": "Ki", "font of magic": "Sorcery Points", "bigby's hand": "Arcane Hand"}


def library_name(written: str, *kinds: str) -> str | None:
    """ "Fighting Style: Defense" is Defense, and "Melf's Acid Arrow" is Acid Arrow."""
    name = fold(written).replace("’", "'")
    plain = re.sub(r" ?\(.*\)", "", name)
    for each in (name, plain, _PREFIX.sub("", plain), _OTHER_NAMES.get(plain, "")):
        table = _ABILITIES.table(each) if each else None
        if table is not None and (not kinds or table.get("kind", "feature") in kinds):
            return _ABILITIES.spelling(each)
    return None


def weapon_name(written: str, bonus: int = 0) -> str | None:
    """As `weapons=` takes it."""
    plain = re.sub(r",? ?\+\d|\(.*\)", "", fold(written)).strip()
    kind, _, word = plain.partition(", ")
    bonus = bonus or (int(found[1]) if (found := re.search(r"\+([1-3])", written)) else 0)
    name = library_name(f"{word} {kind}".strip(), "weapon")
    return name and (f"+{min(bonus, 3)} {name}" if bonus > 0 else name)


@cache
def names_of_kind(*kinds: str) -> list[str]:
    return sorted(each for each in _ABILITIES.names() if (_ABILITIES.table(each) or {}).get("kind", "feature") in kinds)
