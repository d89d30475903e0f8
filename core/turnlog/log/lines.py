"""Writing a recorded action back as the line that would declare it."""

from collections.abc import Mapping
from typing import Any

from turnlog.log.schema import VerbEntry
from turnlog.schema.extras import NO_EXTRAS, Extras
from turnlog.schema.literals import quote, write
from turnlog.schema.names import fold

_NONES = ("none", "None", "NONE")


def write_line(verb: VerbEntry, fields: Mapping[str, Any], extras: Extras) -> str:
    styles = verb.style_of
    shown = {
        name: value
        for name, value in fields.items()
        if styles[name] != "file"
        and (name not in verb.defaults or value != verb.defaults[name] or name in extras.explicit)
    }
    typed = f"{extras.ruleset}.{verb.name}" if extras.ruleset else verb.name
    words = [f"{_actor(shown.pop('actor'))}: {typed}" if styles.get("actor") == "actor" else typed]
    for name in verb.positional:
        if name not in shown:
            break
        value = shown.pop(name)
        words += map(write, value) if styles[name] == "values" and value else [_value(verb, name, value)]
    for name, value in shown.items():
        if styles[name] == "fields":
            for key, item in value.items():
                sign = "+" * (f"+{key}" in extras.explicit)
                words.append(f"{write(key)}={sign}{quote(item) if item in _NONES else write(item)}")
        else:
            full = f"{verb.ruleset}.{name}"
            words.append(f"{full if full in extras.explicit else name}={_value(verb, name, value)}")
    return " ".join(words if extras is NO_EXTRAS else words + extras.words())


def _actor(name: str) -> str:
    return name if name.isalnum() or all(write(word) == word for word in name.split(" ")) else quote(name)


def _value(verb: VerbEntry, name: str, value: Any) -> str:
    """Quotes a name that would otherwise read as "nothing"."""
    optional = isinstance(value, tuple) or verb.defaults.get(name, "") is None
    lone = value[0] if isinstance(value, tuple) and len(value) == 1 else value
    return quote(lone) if optional and isinstance(lone, str) and fold(lone) == "none" else write(value)
