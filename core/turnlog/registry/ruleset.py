"""Where a ruleset declares its rules, vocabulary and handlers."""

import sys
import textwrap
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar, get_args

from turnlog.errors import RulesetError
from turnlog.registry import checks as check
from turnlog.registry import specs
from turnlog.registry.abilities import AbilityRegistrar
from turnlog.registry.calculations import Calculation
from turnlog.registry.hooks import H
from turnlog.registry.readers import Character, Headings
from turnlog.registry.specs import Handler, Rule
from turnlog.schema import data
from turnlog.schema.extras import RESERVED
from turnlog.schema.markers import OPTIONAL, Terms
from turnlog.schema.names import script_name, unknown
from turnlog.schema.shape import Field, Shape, kind_of

API_VERSION = 1


T = TypeVar("T", bound=type)
P = ParamSpec("P")
R = TypeVar("R")


class Ruleset(AbilityRegistrar):
    """One game's rules, or an add-on to another's. Its methods are decorators, except `rule`, `roll` and `setup`.

    `game` is the name that players know it by, if that is not its title.
    `needs` names rulesets that must be used before it; `needs_turns` asks for any one that has turns.
    `contest=False` suits a game that does not end when one side is left.
    """

    def __init__(
        self,
        name: str,
        version: int = 1,
        *,
        title: str = "",
        game: str = "",
        needs: Sequence[str] = (),
        needs_turns: bool = False,
        contest: bool = True,
        api: int = API_VERSION,
    ) -> None:
        super().__init__()
        self.name = check.checked_name(name, "a ruleset")
        if api != API_VERSION:
            raise RulesetError(f"{name} is written for plugin API {api}, and this turnlog has API {API_VERSION}")
        self.version, self.title, self.needs_turns, self.contest = version, title, needs_turns, contest
        self.game = game or title or name
        self.needs = check.several(needs)
        self.package = ""
        self.setups: list[str] = []
        self.health_spec: specs.HealthSpec | None = None
        self.arm_shape: Shape | None = None
        self.check_fields: list[Shape] = []
        self.players_fields: dict[str, bool] = {}
        self.column_headings: list[Headings] = []
        self.row_readers: list[Callable[[Character], Character]] = []
        self.plugin: object = None
        """The module that its hook is in."""
        self.standing: dict[str, Handler] = {}
        self.plain_fields: set[str] = set()
        self.plain_stats: set[str] = set()
        self.carried: list[type[data.Component]] = []
        self.rules: dict[str, Rule] = {}
        self.actions: list[specs.ActionSpec] = []
        self.events: list[specs.EventSpec] = []
        self.questions: list[specs.QuestionSpec] = []
        self.answers: dict[type, specs.AnswerSpec] = {}
        self.windows: list[specs.WindowSpec] = []
        self.sheet: list[specs.SheetField] = []
        self.extensions: list[tuple[str, Shape]] = []
        self.rolls: dict[str, int | None] = {}
        self.named_faces: dict[str, specs.NamedFace] = {}
        self.secret_rolls: set[str] = set()
        self.option_shape: Shape | None = None
        self.calculations: list[Calculation[..., Any]] = []
        self.amendments: list[tuple[str, Rule, Handler]] = []
        self.upgrades: list[specs.Upgrade] = []

    def rule(
        self,
        name: str,
        text: str,
        *,
        source: str = "",
        refusal: str = "",
        options: Sequence[str] = (),
        waivable: bool = True,
        secret: bool = False,
    ) -> Rule:
        """A rule to cite. `refusal` is the template of its refusals, and `options` names the options that bear on it.

        Players are not told the reason for a refusal under a `secret` rule.
        """
        rule_id = f"{self.name}.{check.checked_name(name, 'a rule')}"
        if rule_id in self.rules:
            raise RulesetError(f"the rule {rule_id} is declared twice")
        check.check_templates(rule_id, [refusal], None)
        bearing = tuple(f"{self.name}.{script_name(option)}" for option in check.several(options))
        rule = self.rules[rule_id] = Rule(rule_id, " ".join(text.split()), source, refusal, bearing, waivable, secret)
        return rule

    def roll(self, name: str, sides: int | None = None, *, secret: bool = False) -> None:
        """A roll that no action lists, or one whose faces players may not see."""
        self.rolls[check.checked_name(name, "a roll")] = sides
        if secret:
            self.secret_rolls.add(name)

    def face(self, symbol: str, face: int, *, die: int = 0, of: int = 0) -> None:
        """A symbol that `dice=` takes for a face. With `die` and `of`, only that one of so many dice bears it."""
        self.named_faces[symbol.casefold()] = specs.NamedFace(face, die, of)

    def setup(self, script: str) -> None:
        """Lines that set up a small game, `use` lines included, for `check-ruleset` to play on from."""
        self.setups.append(textwrap.dedent(script).strip())

    def data_files(self, *paths: str | PathLike[str]) -> None:
        """Files that the rules are read from, so that an audit can tell when one has been edited."""
        self.files += map(Path, paths)

    def players_choose(self, *fields: str) -> None:
        """Optional fields of this ruleset's that a seated player may give, each as FIELD or VERB.FIELD."""
        self.players_fields |= dict.fromkeys(map(script_name, fields), True)

    def gm_decides(self, *fields: str) -> None:
        """Fields that are the GM's although they are required, or name someone."""
        self.players_fields |= dict.fromkeys(map(script_name, fields), False)

    def headings(self, fields: Headings) -> None:
        """What spreadsheets call these fields. A heading that is another field's name counts only beside the rest."""
        self.column_headings.append(fields)

    def reads_rows(self, handler: Callable[[Character], Character]) -> Callable[[Character], Character]:
        """`handler(row)` puts a spreadsheet's row, whose fields are text as it was typed, as `add` would take it."""
        self.row_readers.append(handler)
        return handler

    def in_plain_sight(self, *fields: str, on_sheet: Sequence[str] = ()) -> None:
        """What anyone can tell of a private actor: these numbers of its events, and these of their sheet."""
        self.plain_fields.update(map(script_name, fields))
        self.plain_stats.update(map(script_name, check.several(on_sheet)))

    def action(
        self,
        verb: str,
        *,
        rolls: Mapping[str, int | None] | Sequence[str] = (),
        positional: Sequence[str] | None = None,
        by: str = "actor",
        anytime: bool = False,
        when_out: bool = False,
        replaces: bool = False,
        secret: bool = False,
        when_down: bool = False,
        checks: bool = False,
        armed: bool | None = None,
        group_total: str = "",
        anywhere: bool = False,
    ) -> Callable[[T], T]:
        """Gives an Action or GmAction class its verb. `rolls` maps names to sides, with the main roll first.

        `positional` lists the fields that are written without their names; by default, the required ones.
        `anytime` allows it during a reaction window, `when_out` to an actor who is out, and `when_down` to a
        helpless one. `checks` says that it calls `make_check`, so it takes the fields that the game's checks do.
        An `armed` verb takes `using=ARM`; by default, that is the one named attack. With `group_total`, the name of an
        event that has a `total`, the first of a group rolls and the rest take that total. A verb for
        `anywhere` is taken under the log's other games too, so it should touch only what lasts on a sheet.
        """
        name = check.checked_name(verb, "a verb")
        named = dict(rolls) if isinstance(rolls, Mapping) else dict.fromkeys(check.several(rolls))
        for roll, sides in named.items():
            self.roll(roll, sides)

        def register(cls: T) -> T:
            shape = check.checked_shape(cls, data.AnyAction, RESERVED)
            actor = by if issubclass(cls, data.Action) else None
            order = check.positional_fields(shape, positional, "actor" if actor else "")
            spec = specs.ActionSpec(
                name,
                self.name,
                shape,
                check.summary(cls),
                order,
                actor,
                named,
                anytime=anytime,
                when_out=when_out,
                replaces=replaces,
                secret=secret,
                when_down=when_down or when_out,
                checks=checks,
                armed=name == "attack" if armed is None else armed,
                group_total=group_total,
                anywhere=anywhere,
            )
            self.actions.append(spec)
            return cls

        return register

    def event(
        self,
        name: str,
        text: str = "",
        *,
        working: str | Sequence[str] = (),
        public: str = "",
        quiet: bool = False,
        gm_only: bool = False,
        shows: Sequence[type[data.Component]] = (),
        private: str | None = None,
        audited: bool = False,
        always_told: bool = False,
        whose: Mapping[str, Sequence[str]] | None = None,
    ) -> Callable[[T], T]:
        """Gives an Event class its stored name, its sentence, and the lines of arithmetic that `explain` adds.

        Players read `public` in place of a sentence that prints a Secret field. A `quiet` event is bookkeeping.
        `shows` lists what it gives away about those whom it names, such as a position that a secret move had changed.
        Other sides read `private` if it names a private actor; "" tells them nothing. An audit lists `audited` ones.
        If it is `always_told`, those from whom it would be kept read its `public` sentence.
        `whose` maps a field that names an actor to the fields that are that actor's numbers, which their side may read.
        """
        stored = check.checked_name(name, "an event")

        def register(cls: T) -> T:
            shape = check.checked_shape(cls, data.Event, ("event", "rule"))
            steps = check.lines(working)
            check.check_templates(cls.__name__, [text, *steps, private or ""], shape.names)
            check.check_templates(cls.__name__, [public], [field.name for field in shape.fields if not field.secret])
            self.events.append(
                specs.EventSpec(
                    stored,
                    self.name,
                    shape,
                    text,
                    steps,
                    public,
                    quiet,
                    gm_only,
                    tuple(shows),
                    private,
                    audited,
                    always_told,
                    {script_name(role): tuple(map(script_name, owned)) for role, owned in (whose or {}).items()},
                )
            )
            return cls

        return register

    def question(
        self, name: str, *, positional: Sequence[str] | None = None, replaces: bool = False
    ) -> Callable[[T], T]:
        """Gives a Question class the word that follows `ask`."""
        word = check.checked_name(name, "a question")

        def register(cls: T) -> T:
            shape = check.checked_shape(cls, data.Question)
            order = check.positional_fields(shape, positional)
            self.questions.append(specs.QuestionSpec(word, self.name, shape, check.summary(cls), order, replaces))
            return cls

        return register

    def answer(self, rule: Rule, text: str, *, working: str | Sequence[str] = ()) -> Callable[[H], H]:
        """`handler(look, question) -> Answer`. The templates may print the question's fields and the answer's."""

        def register(handler: H) -> H:
            (question,) = check.subjects(handler, data.Question)
            if (returned := check.annotations(handler).get("return")) is None:
                raise RulesetError(f"{handler.__name__}: annotate its return with the Answer class that it gives")
            shape = check.checked_shape(returned, data.Answer)
            steps, asked = check.lines(working), check.checked_shape(question, data.Question)
            check.check_templates(handler.__name__, [text, *steps], shape.names + asked.names)
            self.answers[question] = specs.AnswerSpec(self._checked(handler, "answer"), shape, rule, text, steps)
            return handler

        return register

    def window(self, name: str, text: str, *, answers: Sequence[str], also: Sequence[str] = ()) -> Callable[[T], T]:
        """A kind of reaction window: what is at stake, and the verbs that answer it beside `pass`.

        Those in `also` answer it too, and are not listed to whoever is asked.
        """

        def register(cls: T) -> T:
            shape = check.checked_shape(cls, data.Window)
            check.check_templates(cls.__name__, [text], shape.names)
            stored = check.checked_name(name, "a window")
            self.windows.append(
                specs.WindowSpec(stored, self.name, shape, text, (*check.several(answers), "pass"), check.several(also))
            )
            return cls

        return register

    def options(self, cls: T) -> T:
        """The Options class, which `look.options(cls)` gives back filled in."""
        self.option_shape = check.with_defaults(check.checked_shape(cls, data.Options))
        return cls

    def stats(self, cls: T) -> T:
        """A Component that every actor has. `add` and `set` take its fields, and `like=` copies them."""
        return self._sheet(cls, "actor", True, True)

    def state(self, of: str = "actor", *, lasts: bool | Sequence[str] = True) -> Callable[[T], T]:
        """A Component of entities of a kind, which `state` shows and `set` corrects. With `of=""`, of the world.

        `lasts` says whether an actor takes it from one scene to the next, or names the fields that they do.
        A field that names something never lasts, because what it names stays in its scene.
        """
        check.checked_kind(of, "state")
        return lambda cls: self._sheet(cls, of, False, lasts)

    def carry(self, cls: T) -> T:
        """A Component that is not on the sheet, and whose row an actor takes from one scene to the next."""
        self.carried.append(check.checked_shape(cls, data.Component).cls)
        return cls

    def readout(self, of: str = "actor") -> Callable[[H], H]:
        """`handler(look, name)`: a worked-out line of the sheet, named after the function."""
        check.checked_kind(of, "readout")

        def register(handler: H) -> H:
            kind = kind_of(check.annotations(handler).get("return", Any), typed=False)
            field = Field(handler.__name__, script_name(handler.__name__), kind, False, None, (check.summary(handler),))
            self.sheet.append(specs.SheetField(field, of, self.name, None, readout=self._checked(handler, "readout")))
            return handler

        return register

    def stands(self, stat: str) -> Callable[[H], H]:
        """`handler(look, actor)`: a stat as it stands, for `state` and `ask actor`, where a calculation changes it."""

        def register(handler: H) -> H:
            self.standing[script_name(stat)] = self._checked(handler, "stands")
            return handler

        return register

    def extend(self, verb: str) -> Callable[[T], T]:
        """A Fields class whose fields `verb` also takes. Read them with `turn.fields(cls)`."""

        def register(cls: T) -> T:
            self.extensions.append((verb, check.with_defaults(check.checked_shape(cls, data.Fields, RESERVED))))
            return cls

        return register

    def extend_checks(self, cls: T) -> T:
        """A Fields class whose fields any add-on's verb takes if it makes this game's usual check."""
        self.check_fields.append(check.with_defaults(check.checked_shape(cls, data.Fields, RESERVED)))
        return cls

    def arms(self, cls: T) -> T:
        """A Fields class that says what an `arm` holds, for a game whose verbs read arms for themselves."""
        self.arm_shape = check.with_defaults(check.checked_shape(cls, data.Fields))
        return cls

    def health(
        self,
        field: str,
        full: Handler | None = None,
        *,
        wounds: bool = False,
        hurts: Handler | None = None,
        types: Sequence[str] = (),
        mortal: bool = False,
        exact: bool = False,
        told_by: type[data.Event] | None = None,
    ) -> None:
        """Names the sheet's field that `hurt` and `heal` change, and that a private actor shows as a word.

        It counts down from `full(look, actor)`, or from what the actor began with if that is more. With `wounds` it
        counts up to that, and may be a Literal of levels. `hurts(turn, actor, amount, type)` deals the damage, if there
        is more to that than changing the field. With `mortal`, no healing helps someone who is out and not down.
        With `exact`, `full` is the whole truth, whatever the actor began with. `told_by` is the event whose `damage`
        says what was dealt, by which a simulation credits it to whoever did it.
        """
        self.health_spec = specs.HealthSpec(
            self.name, script_name(field), full, wounds, hurts, tuple(types), mortal, exact, told_by
        )

    def sum(self, name: str, rule: Rule) -> Callable[[Callable[Concatenate[Any, P], Terms]], Calculation[P, int]]:
        """`terms(look, ...)`: a calculation that is written as its labelled parts. Calling it gives their total."""

        def register(terms: Callable[Concatenate[Any, P], Terms]) -> Calculation[P, int]:
            named = check.checked_name(name, "a calculation")
            calculation: Calculation[P, int] = Calculation(
                self.name, named, rule, self._checked(terms, "calculation"), False, summed=True
            )
            self.calculations.append(calculation)
            return calculation

        return register

    def calculation(
        self, name: str, rule: Rule, *, secret: bool = False
    ) -> Callable[[Callable[Concatenate[Any, P], R]], Calculation[P, R]]:
        """`compute(look, ...)`: a number that add-ons can amend and `adjust.NAME=` can shift.

        Players are not told how a `secret` one was changed.
        """

        def register(compute: Callable[Concatenate[Any, P], R]) -> Calculation[P, R]:
            named = check.checked_name(name, "a calculation")
            calculation: Calculation[P, R] = Calculation(
                self.name, named, rule, self._checked(compute, "calculation"), secret
            )
            self.calculations.append(calculation)
            return calculation

        return register

    def amend(self, calculation: str, rule: Rule) -> Callable[[H], H]:
        """`handler(look, value, *its parameters)` returns the new value of a calculation such as "wod.rate"."""

        def register(handler: H) -> H:
            self.amendments.append((calculation, rule, self._checked(handler, "amend")))
            return handler

        return register

    def upgrade(self, name: str, *, since: int, of: specs.Stored = "event") -> Callable[[H], H]:
        """Brings what was stored before version `since` to that version's shape.

        For an event, a verb or a window it is `handler(fields) -> fields`. For a stat or an option it is
        `handler(value) -> value`, with None for an option that the log is older than.
        """
        self._check_upgrade(name, since, of)

        def register(handler: H) -> H:
            self.upgrades.append(specs.Upgrade(of, name, since, name, self._checked(handler, "upgrade")))
            return handler

        return register

    def rename(self, old: str, new: str | None, *, since: int, of: specs.Stored = "event") -> None:
        """Says what something that old logs hold is called from version `since` on. With None, it is left out."""
        self._check_upgrade(old, since, of)
        if new is None and of == "window":
            raise RulesetError(f"the window {old} may be open in an old log, so it cannot be left out: keep its class")
        self.upgrades.append(specs.Upgrade(of, old, since, new))

    def _check_upgrade(self, name: str, since: int, of: str) -> None:
        if of not in get_args(specs.Stored):
            raise RulesetError(f"an upgrade of {name} is of an {unknown('kind', of, get_args(specs.Stored))}")
        if not 1 < since <= self.version:
            raise RulesetError(f"an upgrade of {name} has since={since}, and {self.name} is version {self.version}")

    def _sheet(self, cls: T, of: str, is_stat: bool, lasts: bool | Sequence[str]) -> T:
        shape = check.checked_shape(cls, data.Component, RESERVED)
        if of in ("actor", ""):
            check.with_defaults(shape)
        kept = check.lasting_fields(shape, lasts)
        for field in shape.fields:
            lasting = field.name in kept and not field.kind.refers
            optional = OPTIONAL in field.markers
            self.sheet.append(specs.SheetField(field, of, self.name, shape.cls, is_stat, None, lasting, optional))
        return cls

    @property
    def module(self) -> str:
        """The name of a module that has it at the top level, or "" if it was made inside a function."""
        names = (getattr(each, "__module__", "") for each in (*self.code, *(s.shape.cls for s in self.actions)))
        modules = (sys.modules[name] for name in (*dict.fromkeys(names), *sys.modules) if name in sys.modules)
        return next((each.__name__ for each in modules if any(self is held for held in vars(each).values())), "")

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickled by reference, like a function, so that a simulation's workers can be handed one."""
        if not (module := self.module):
            raise RulesetError(
                f"the ruleset {self.name} is not at the top level of a module, so workers cannot load it"
            )
        return declared_in, (module, self.name)

    def __repr__(self) -> str:
        return f"Ruleset({self.name!r}, version={self.version})"


def declared_in(module: str, name: str) -> Ruleset:
    for value in vars(import_module(module)).values():
        if isinstance(value, Ruleset) and value.name == name:
            return value
    raise RulesetError(f"the ruleset {name} is not at the top level of {module}, so workers cannot load it")


def special_case(ruleset: Ruleset, name: str, *, roams: bool = False) -> Callable[[T], T]:
    """Declares a quiet subclass of a core event. A game's handlers for the parent get it too, and the core's do not.

    So a game that sets up whoever is added also sets up whoever enters its scene, with no code for scenes.
    """

    def register(cls: T) -> T:
        shape = check.checked_shape(cls, data.Event)
        ruleset.events.append(specs.EventSpec(name, ruleset.name, shape, quiet=True, parent=cls.__base__, roams=roams))
        return cls

    return register
