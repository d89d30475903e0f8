"""A refusal as it is reported."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import attrs

from turnlog.kernel.look import Refused
from turnlog.schema.sentences import prose, render


@attrs.frozen
class Refusal:
    rule: str
    text: str
    details: Mapping[str, Any]

    @classmethod
    def of(cls, refused: Refused) -> "Refusal":
        return cls.worded(refused.rule.id, refused.template or refused.rule.refusal, refused.details)

    @classmethod
    def worded(cls, rule: str, template: str, details: Mapping[str, Any]) -> "Refusal":
        text = render(template, details) if template else prose(dict(details)) if details else "the rule forbids it"
        return cls(rule, text, details)

    @property
    def sentence(self) -> str:
        return self.text if self.text.endswith((".", "?")) else f"{self.text}."

    @property
    def told(self) -> str:
        return f"{self.text} [{self.rule}]"

    def to_json(self) -> dict[str, Any]:
        return {"rule": self.rule, "reason": self.text, "details": to_json(self.details)}


def to_json(value: Any) -> Any:
    """Whole numbers become numbers, other fractions strings, and tuples arrays."""
    if isinstance(value, Fraction):
        return int(value) if value.denominator == 1 else str(value)
    if isinstance(value, tuple | list):
        return [to_json(item) for item in value]
    if isinstance(value, Mapping):
        return {str(key): to_json(item) for key, item in value.items()}
    return value
