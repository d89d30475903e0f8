"""The Python face of everything that the commands do."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from turnlog.bots.choices import Legal
from turnlog.catalog import Catalog, Plugin
from turnlog.errors import FailedScriptError, InputError
from turnlog.kernel.look import Look, Refused
from turnlog.kernel.play import who_is_next
from turnlog.kernel.questions import Reply, answer
from turnlog.kernel.refusal import Refusal
from turnlog.kernel.routing import candidates, route, spec_of
from turnlog.log.log import Log
from turnlog.log.record import Record
from turnlog.log.viewers import viewer_named
from turnlog.registry.ruleset import Ruleset
from turnlog.registry.specs import Next
from turnlog.schema.data import Action, AnyAction, Question
from turnlog.schema.extras import NO_EXTRAS, Extras
from turnlog.schema.literals import unquote
from turnlog.schema.names import keyword, unknown
from turnlog.script.extras import as_typed, read_extras
from turnlog.script.reader import Script, checked_seed
from turnlog.script.steps import Step, read_line, read_step
from turnlog.script.words import Words, one_line
from turnlog.session import posts
from turnlog.session.game import Game, stack_of
from turnlog.session.playthrough import Playthrough
from turnlog.session.queueing import withdraw_queues_of
from turnlog.session.seats import Seat
from turnlog.state.rows import scene_named
from turnlog.state.world import World
from turnlog.text import prose
from turnlog.text.explain import explain
from turnlog.text.export import as_script
from turnlog.text.markup import markup_of, written
from turnlog.text.narration import Remark, narrate
from turnlog.visibility import views
from turnlog.visibility.audience import Viewer

if TYPE_CHECKING:
    from turnlog.analysis.audit.checking import Audit
    from turnlog.analysis.odds.report import Odds
    from turnlog.analysis.whatif.replaying import Change, Outcome

FilePath = str | PathLike[str]
_IN_MEMORY = nullcontext()


class Encounter:
    """A game and its log.

    `rulesets` are names or Ruleset objects, in the order of `use` lines. `options` maps "RULESET.OPTION" to a value.
    Without a `seed` the dice use a secret key. `plugins` are local files or objects that names can then refer to.
    """

    def __init__(
        self,
        *rulesets: str | Ruleset,
        options: Mapping[str, Any] | None = None,
        seed: int | None = None,
        plugins: Iterable[Plugin] = (),
    ) -> None:
        stack = Catalog(plugins).stack(rulesets, options or {})
        self._game = Game.start(stack, None if seed is None else checked_seed(seed))
        self._attached = False

    @classmethod
    def from_script(cls, script: FilePath | Script, *, plugins: Iterable[Plugin] = ()) -> "Encounter":
        """Plays a script file. A failed `expect` or an unexpected refusal raises FailedScriptError."""
        played = Playthrough(script if isinstance(script, Script) else Script.read(script, plugins=plugins))
        if played.findings:
            raise FailedScriptError("\n".join(map(str, played.findings)))
        return cls._of(played.game)

    @classmethod
    def from_text(cls, text: str, *, plugins: Iterable[Plugin] = ()) -> "Encounter":
        """Plays a script given as text."""
        return cls.from_script(Script.parse(text, plugins=plugins))

    @classmethod
    def load(cls, path: FilePath, *, plugins: Iterable[Plugin] = ()) -> "Encounter":
        """Reads a log. What is declared next stays in memory until `save`. Check `log.fault` for a broken file."""
        log = Log.read(path, indexed=True)
        return cls._of(Game(stack_of(log, plugins), log, Path(path)))

    @classmethod
    def open(cls, path: FilePath, *, plugins: Iterable[Plugin] = ()) -> "Encounter":
        """Reads a log and stays with its file: each action is on disk before `declare` returns."""
        encounter = cls.load(path, plugins=plugins)
        encounter._attached = True
        return encounter

    @classmethod
    def _of(cls, game: Game) -> "Encounter":
        encounter = cls.__new__(cls)
        encounter._game, encounter._attached = game, False
        return encounter

    @property
    def log(self) -> Log:
        return self._game.log

    @property
    def world(self) -> World:
        return self._game.world

    @property
    def ended(self) -> bool:
        return self._glance().ended

    @property
    def winner(self) -> str | None:
        return self._glance().winner

    def declare(
        self, action: AnyAction | str, /, *, after: int | None = None, seat: Seat | str | None = None, **fields: Any
    ) -> Record:
        """Decides a typed action or a line, and records it, refused or not. For a group, it returns the last record.

        `fields` are those that any action takes, such as `dice=[4, 1, 5]`, `dice={"damage": [7]}` or `reason="..."`.
        With `after`, it raises StalePostError unless that is still the last record. With a `seat`, or the name of a
        player's actor, it has only that player's rights, raises NotAllowedError past them, and returns their view.
        """
        seated = _seat(seat)
        with self._writing(None):
            lines: Sequence[posts.Line]
            if not isinstance(action, str):
                lines = [self._typed(action, fields)]
            elif seated:
                lines = [_with_fields(words, fields) for words in posts.lines_of(action)]
            else:
                lines = [
                    Step(0, *read_line(self._game.stack, self.world, _with_fields(one_line(action), fields), Path()))
                ]
            told = posts.submit(self._game, lines, seated, after, signed=seated is not None).told
        for each in reversed(told):
            if isinstance(each, Record):
                return each
        raise InputError("a question makes no record; give it to post or ask")

    def post(
        self, text: str, *, seat: Seat | str | None = None, after: int | None = None, id: str | None = None
    ) -> list[Record | Reply | Remark]:
        """One line or a whole turn's, from a seat or else from the GM. Its records say who posted it and when.

        It stops at a line that is refused. A post with an `id` that this seat has used gives that post's records again.
        """
        lines = posts.lines_of(text)
        with self._writing(None):
            return posts.submit(self._game, lines, _seat(seat), after, id, signed=True).told

    def unseat(self, seat: str) -> None:
        """Withdraws whatever a player who has left had queued."""
        with self._writing(None):
            withdraw_queues_of(self._game, seat)

    def enter(self, line: str, *, after: int | None = None) -> list[Record | Reply | Remark]:
        """Takes a line as the prompt does: an action, an `ask`, or a directive that makes many records."""
        words = one_line(line)
        if words.actor is None and keyword(words.verb) == "ask":
            return [self.ask(line, after=after)]
        with self._writing(None):
            told, queued = posts.submit(self._game, [words], None, after, signed=False)
        return [*told, *queued]

    def ask(self, question: Question | str, *, viewer: str | None = None, after: int | None = None) -> Reply:
        """Answers a typed question, or a line such as "range Archer Brute"."""
        self._game.check_after(after)
        game, extras = self._game, NO_EXTRAS
        if isinstance(question, str):
            words = one_line(question)
            if keyword(words.verb) != "ask":
                words = Words(None, "ask", (words.verb, *words.values), words.fields)
            step = read_step(game.stack, 0, Words(None, "ask", words.values, words.fields), Path())
            step = step.addressed(game.stack, game.world)
            assert isinstance(step.what, Question)
            question, extras = step.what, step.extras
        return answer(views.look_as(game.stack, game.world, self._viewer(viewer)), question, extras)

    def legal(self, actor: str) -> list[Action]:
        """What the actor may do now. Where space is continuous, it is a useful sample."""
        look = self._glance(candidates(self.world, actor, None)[0])
        try:
            return list(Legal(look, look.resolve(actor, ())))
        except Refused as refused:
            raise InputError(Refusal.of(refused).text) from None

    def next(self) -> Next | None:
        """Who acts now, and the routine step that follows when they are done."""
        return who_is_next(self._glance())

    def look(self, at: int | None = None, *, viewer: str | None = None, scene: str | None = None) -> Look:
        """The game after record `at`, as the GM or one actor sees it. Later actions leave it as it is.

        It is a look at the viewer's scene or the latest, unless `scene` names another, or is "" for the world outside.
        """
        world, seen_by = self._world_at(at).fork(), self._viewer(viewer)
        look = views.look_as(self._game.stack, world, seen_by)
        if scene and not scene_named(look.world, scene):
            raise InputError(unknown("scene", scene, look.scenes()))
        return look.at(
            (views.current(look.world, seen_by) if scene is None else candidates(look.world, None, scene)[0]).scene
        )

    def state(self, at: int | None = None, *, viewer: str | None = None) -> dict[str, Any]:
        """What `turnlog state` shows: `state()["actors"]["Runner"]["at"]`."""
        return views.state_of(self._game.stack, self._world_at(at), self._viewer(viewer))

    def record(self, n: int, *, viewer: str | None = None) -> Record:
        return self.log.record(n, self._viewer(viewer))

    def records(self, first: int = 1, last: int | None = None, *, viewer: str | None = None) -> Iterator[Record]:
        return (record for record in self.log.records(first, last, self._viewer(viewer)) if record.seen)

    def show(
        self,
        first: int = 1,
        last: int | None = None,
        *,
        viewer: str | None = None,
        markdown: bool = False,
        bbcode: bool = False,
    ) -> str:
        lines = (line for record in self.records(first, last, viewer=viewer) for line in narrate(record))
        return written(lines, markup_of(markdown, bbcode))

    def explain(
        self, n: int, *, viewer: str | None = None, markdown: bool = False, bbcode: bool = False, brief: bool = False
    ) -> str:
        lines = explain(self.log, n, self._viewer(viewer), brief)
        return written(lines, markup_of(markdown, bbcode))

    def brief(self, at: int | None = None, *, viewer: str | None = None, since: int | None = None) -> list[prose.Line]:
        """Who is up, who is hurt, and what changed after record `since`: by default, in the last record."""
        from turnlog.text.briefs import brief_state

        look, n = self.look(at, viewer=viewer), len(self) if at is None else at
        if since is None:
            seen = (
                each for each in range(n, 0, -1) if any(fact.text for fact in self.record(each, viewer=viewer).events)
            )
            since = next(seen, n + 1) - 1
        self.log.check_number(since, lowest=0)
        return list(brief_state(look, n, self.records(since + 1, n, viewer=viewer)))

    def odds(
        self,
        *lines: str,
        of: str | Iterable[str] = (),
        at: int | None = None,
        record: int | None = None,
        viewer: str | None = None,
        runs: int = 4_000,
    ) -> "Odds":
        """The odds if these lines were declared after record `at`, or those that a recorded action had.

        `of` names fields, as "attacked.hit". `runs` trials are sampled if the ways are too many to count.
        """
        from turnlog.analysis.odds.reckoning import odds_of_lines, odds_of_record

        asked = [of] if isinstance(of, str) else list(of)
        if runs < 1:
            raise InputError("runs must be at least 1")
        if record is None:
            return odds_of_lines(self.look(at, viewer=viewer), lines, asked, runs)
        if lines or at is not None:
            raise InputError("the odds are of a record, or of some lines at a record, and not of both")
        return odds_of_record(self._game, record, self._viewer(viewer), asked, runs)

    def script(self, *, viewer: str | None = None) -> str:
        """A script that plays to the same events."""
        return "".join(f"{line}\n" for line in as_script(self.log, viewer=self._viewer(viewer)))

    def audit(self, *receipts: str) -> "Audit":
        from turnlog.analysis.audit.checking import audit

        # Reading it afresh checks the whole chain, which an index spares other work.
        log = self.log if self.log.fault else Log.of(self.log.bytes.copy(), self.log.name)
        return audit(log, self._game.stack, receipts)

    def whatif(
        self,
        *,
        replace: Mapping[int, str] | None = None,
        insert: Mapping[int, str] | Sequence[tuple[int, str]] = (),
        drop: int | Iterable[int] = (),
        options: Mapping[str, Any] | None = None,
        use: str | Ruleset | Iterable[str | Ruleset] = (),
        plugins: Iterable[Plugin] = (),
        adopt: bool = False,
        reason: str = "",
        after: int | None = None,
    ) -> "WhatIf":
        """Replays with changes, on the same dice. This encounter is left as it is, unless the what-if is adopted.

        With `adopt`, a rewind and the replayed posts are appended, all or none. If one has become illegal, it raises
        IllegalPostsError.
        """
        from turnlog.analysis.whatif.adopting import adopted
        from turnlog.analysis.whatif.replaying import Edits, what_if

        insertions = list(insert.items() if isinstance(insert, Mapping) else insert)
        dropped = tuple(dict.fromkeys([drop] if isinstance(drop, int) else drop))
        added = (use,) if isinstance(use, str | Ruleset) else tuple(use)
        edits = Edits(dict(replace or {}), insertions, dropped, dict(options or {}), added)
        if not adopt:
            return WhatIf(what_if(self._game, edits, Catalog(plugins), Path()))
        with self._writing(after, at_once=True):
            outcome = adopted(self._game, what_if(self._game, edits, Catalog(plugins), Path()), reason)
            self._game.become(outcome.game.fork())
        return WhatIf(outcome)

    def page(
        self,
        *,
        viewer: str | None = None,
        title: str = "",
        at: int | None = None,
        picture: FilePath | None = None,
        against: "Encounter | None" = None,
    ) -> str:
        """The replay as one self-contained HTML page, which opens on record `at`.

        `picture` is a battle map's image, or a Universal VTT file with one. A what-if is shown `against` its original.
        """
        from turnlog.viewer.page import replay_page
        from turnlog.viewer.pictures import MapPicture

        if at is not None:
            self.log.check_number(at)
        image = MapPicture.read(Path(picture)) if picture else None
        return replay_page(self._game, self._viewer(viewer), title, at, image, against._game if against else None)

    def svg(self, at: int | None = None, *, viewer: str | None = None, picture: FilePath | None = None) -> str:
        """The moment after a record, by default the last, as one picture with its key and its ruling."""
        from turnlog.viewer.pictures import MapPicture
        from turnlog.viewer.still import still_picture

        image = MapPicture.read(Path(picture)) if picture else None
        return still_picture(self._game, self._viewer(viewer), len(self) if at is None else at, image)

    def receipt(self) -> str:
        return self.log.receipt()

    def reveal(self) -> str:
        """Publishes the dice key in the log, commits to a fresh one, and returns the old one."""
        with self._writing(None):
            return self._game.reveal().hex()

    def refresh(self) -> None:
        """Catches up with what other writers have added to the file that was opened."""
        if self._attached:
            self._game.catch_up()

    def fork(self, at: int | None = None, *, seed: int | None = None) -> "Encounter":
        """An independent copy in memory, as things stood after record `at`.

        It goes on with the real dice. With a `seed` it has dice of its own, and its log says that it is simulated.
        """
        if at is not None:
            self.log.check_number(at, lowest=0)
        twin = self._game.fork(at)
        if seed is not None:
            twin.simulate_from_here(checked_seed(seed), 0)
        return self._of(twin)

    def save(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Writes every whole record, and beside it `LOG.key` if the dice have a secret key."""
        self._game.save(Path(path), overwrite)

    def __len__(self) -> int:
        return len(self.log)

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"<Encounter of {', '.join(each.name for each in self._game.stack.book.used)}: {len(self)} records>"

    def _viewer(self, name: str | None) -> Viewer | None:
        return None if name is None else viewer_named(self.log, name)

    def _typed(self, action: AnyAction, fields: Mapping[str, Any]) -> Step:
        stack, world = self._game.stack, self._game.world
        if not fields:
            return Step(0, spec_of(stack, action).shape.coerce(action))
        typed = dict(as_typed(fields))
        is_core = "scene" in typed and "scene" not in stack.book.added_fields(spec_of(stack, action))
        scene = unquote(typed.pop("scene")) if is_core else None
        address = NO_EXTRAS if scene is None else Extras(scene=scene)
        stack = route(stack, world, action, address)[0]
        spec = spec_of(stack, action)
        extras = read_extras(stack.game_of(spec.owner) or stack, spec, list(typed.items()))
        return Step(0, spec.shape.coerce(action), extras if scene is None else extras.but(scene=scene))

    def _writing(self, after: int | None, at_once: bool = False) -> AbstractContextManager[None]:
        if self._attached:
            return self._game.writing_through(after, at_once)
        if after is not None:
            self._game.check_after(after)
        return _IN_MEMORY

    def _world_at(self, at: int | None) -> World:
        if at is None:
            return self.world
        self.log.check_number(at, lowest=0)
        return self._game.replayer.world_at(at)

    def _glance(self, world: World | None = None) -> Look:
        """A look at the live world, by default at its latest scene, for use before the next action."""
        return views.look_as(self._game.stack, world or views.current(self.world), None)


def _seat(seat: Seat | str | None) -> Seat | None:
    return Seat(seat, seat) if isinstance(seat, str) else seat


def _with_fields(words: Words, fields: Mapping[str, Any]) -> Words:
    return Words(words.actor, words.verb, words.values, (*words.fields, *as_typed(fields)))


class WhatIf:
    """The result of `Encounter.whatif`. Printing it gives the command's report."""

    def __init__(self, outcome: "Outcome") -> None:
        self._outcome = outcome
        self.changes: tuple[Change, ...] = outcome.changes
        self.ending = outcome.ending
        self.first_difference = outcome.first_difference

    @cached_property
    def branch(self) -> Encounter:
        return Encounter._of(self._outcome.own_game())

    def lines(self) -> Iterator[prose.Line]:
        from turnlog.analysis.whatif.report import whatif_lines

        return whatif_lines(self._outcome)

    def to_json(self) -> dict[str, Any]:
        from turnlog.analysis.whatif.report import whatif_json

        return whatif_json(self._outcome)

    def __str__(self) -> str:
        return prose.as_text(self.lines())
