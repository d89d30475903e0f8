"""A log's description of its own rulesets, which is all that `show` and `explain` need."""

from collections.abc import Mapping
from functools import cache, lru_cache
from hashlib import sha256
from itertools import takewhile
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import attrs

from turnlog.caching import cached
from turnlog.log.history import FORMAT_1_PLAIN_FIELDS
from turnlog.log.wire import pack, unpack
from turnlog.registry.namespace import qualified
from turnlog.registry.rulebook import Rulebook
from turnlog.registry.ruleset import Ruleset
from turnlog.registry.specs import ActionSpec, EventSpec
from turnlog.schema.compound import Several
from turnlog.schema.data import plain
from turnlog.schema.markers import GM_REMARK, UNLISTED, Loaded, OtherFields
from turnlog.schema.shape import Field, kind_of

T = TypeVar("T")


@attrs.frozen
class RulesetEntry:
    name: str
    version: int
    package: str
    fingerprint: str
    """Of its source, so that an edit without a new version number still counts as a change of rules."""

    def differs_from(self, ruleset: Ruleset) -> bool:
        return (self.version, self.fingerprint) != (ruleset.version, _fingerprint(ruleset))


@attrs.frozen
class RuleEntry:
    id: str
    text: str
    source: str
    refusal: str
    options: tuple[str, ...]
    secret: bool


@attrs.frozen(slots=False)
class VerbEntry:
    name: str
    fields: tuple[str, ...]
    styles: tuple[str, ...]
    """How each field is written: actor, value, values, field, fields or file."""
    positional: tuple[str, ...]
    defaults: Mapping[str, Any]
    secrets: tuple[str, ...]
    main_roll: str
    ruleset: str = ""

    @cached
    def style_of(self) -> dict[str, str]:
        return dict(zip(self.fields, self.styles, strict=True))


@attrs.frozen
class EventEntry:
    name: str
    ruleset: str
    fields: tuple[str, ...]
    secrets: tuple[str, ...]
    text: str
    working: tuple[str, ...]
    public: str
    quiet: bool
    unlisted: tuple[str, ...]
    private: str | None = None
    plain: tuple[str, ...] = FORMAT_1_PLAIN_FIELDS
    """The fields that anyone can tell of a private actor."""
    remarks: tuple[str, ...] = ()
    """The fields that hold what the GM wrote."""
    whose: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Each field that names an actor, with the fields that are that actor's numbers."""


@attrs.frozen(eq=False)
class Schema:
    """Records refer to verbs, events and rules by their place in these lists."""

    rulesets: tuple[RulesetEntry, ...]
    options: Mapping[str, Any]
    rules: tuple[RuleEntry, ...]
    verbs: tuple[VerbEntry, ...]
    events: tuple[EventEntry, ...]
    secret_rolls: tuple[str, ...]
    stored: bytes

    @classmethod
    def read(cls, stored: bytes) -> "Schema":
        parts = unpack(stored)
        return cls(
            _entries(RulesetEntry, parts["rulesets"]),
            {str(name): value for name, value in parts["options"].items()},
            _entries(RuleEntry, parts["rules"]),
            _entries(VerbEntry, parts["verbs"]),
            _entries(EventEntry, parts["events"]),
            tuple(parts["secret-rolls"]),
            stored,
        )

    @classmethod
    @lru_cache(maxsize=16)
    def of(cls, book: Rulebook) -> "Schema":
        lists: dict[str, tuple[Any, ...]] = {
            "rulesets": tuple(
                RulesetEntry(each.name, each.version, each.package, _fingerprint(each)) for each in book.rulesets
            ),
            "rules": tuple(
                RuleEntry(r.id, r.text, r.source, r.refusal, r.options, r.secret) for r in book.rules.values()
            ),
            "verbs": tuple(_verb(spec, book) for spec in book.verbs),
            "events": tuple(_event(spec, book) for spec in book.event_of.values()),
        }
        options = book.option_values()
        secret_rolls = tuple(sorted(book.secret_rolls))
        rows = {name: [attrs.astuple(entry, recurse=False) for entry in entries] for name, entries in lists.items()}
        stored = pack({**rows, "options": options, "secret-rolls": secret_rolls})
        return cls(lists["rulesets"], options, lists["rules"], lists["verbs"], lists["events"], secret_rolls, stored)

    @property
    def games(self) -> tuple[RulesetEntry, ...]:
        return self.rulesets[1:]

    def reads_like(self, other: "Schema") -> bool:
        """Whether the same bytes are the same record under both, whatever code wrote them."""
        mine, theirs = ((each.verbs, each.events, [rule.id for rule in each.rules]) for each in (self, other))
        return mine == theirs

    def rule(self, rule_id: str) -> RuleEntry | None:
        return next((rule for rule in self.rules if rule.id == rule_id), None)


def _entries(cls: type[T], rows: tuple[tuple[Any, ...], ...]) -> tuple[T, ...]:
    kinds = [kind_of(hint, typed=False) for hint in get_type_hints(cls).values()]
    for row in rows:
        if not all(kind.valid(value) for kind, value in zip(kinds, row, strict=False)):
            raise ValueError(f"malformed {cls.__name__}")
    return tuple(cls(*row[: len(kinds)]) for row in rows)


def _verb(spec: ActionSpec, book: Rulebook) -> VerbEntry:
    shape = spec.shape
    defaults = {field.name: plain(field.default) for field in shape.fields if not field.required}
    styles = tuple(_style(spec, field) for field in shape.fields)
    fields = (*shape.fields, *book.added_fields(spec).values())
    secrets = tuple(field.name for field in fields if field.secret)
    if any(field.marker(OtherFields) for field in shape.fields):
        lines = [line for each in book.rulesets for line in each.sheet if line.secret]
        secrets += tuple(name for line in lines for name in (line.name, qualified(line)))
    return VerbEntry(spec.name, shape.names, styles, spec.positional, defaults, secrets, spec.main_roll, spec.owner)


def _style(spec: ActionSpec, field: Field) -> str:
    if spec.by and field.name == "actor":
        return "actor"
    if field.marker(Loaded):
        return "file"
    if field.marker(OtherFields):
        return "fields"
    if field.name not in spec.positional:
        return "field"
    spread = isinstance(field.kind, Several) and field.name == spec.positional[-1] and not field.kind.refers
    return "values" if spread else "value"


def _event(spec: EventSpec, book: Rulebook) -> EventEntry:
    plain_fields = {name for each in book.rulesets if each.name in ("core", spec.owner) for name in each.plain_fields}
    secrets = tuple(field.name for field in spec.shape.secrets)
    unlisted = tuple(field.name for field in spec.shape.fields if UNLISTED in field.markers)
    return EventEntry(
        spec.name,
        spec.owner,
        spec.shape.names,
        secrets,
        spec.text,
        spec.working,
        spec.public,
        spec.quiet,
        unlisted,
        spec.private,
        tuple(field.name for field in spec.shape.fields if field.name in plain_fields),
        tuple(field.name for field in spec.shape.fields if GM_REMARK in field.markers),
        tuple(spec.whose.items()),
    )


def _is_package(folder: Path) -> bool:
    return (folder / "__init__.py").is_file()


@cache
def _fingerprint(ruleset: Ruleset) -> str:
    codes = [getattr(handler, "__code__", None) for handler in ruleset.code]
    files = {Path(code.co_filename) for code in codes if code}
    nests = ([*takewhile(_is_package, (folder, *folder.parents))] for folder in {file.parent for file in files})
    packages = {nest[-1] for nest in nests if nest}
    sources = {file for file in files if file.is_file()} | {
        file for package in packages for file in package.rglob("*.py")
    }
    sources |= {file for file in ruleset.files if file.is_file()}
    digests = sorted(sha256(file.read_bytes().replace(b"\r", b"")).digest() for file in sources)
    return sha256(b"".join(digests)).hexdigest()[:16]
