"""Playing every feature at once, in an order that Hypothesis picks and shrinks."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import Any, NoReturn, cast

from hypothesis import HealthCheck, Phase, Verbosity, seed, settings
from hypothesis import strategies as st
from hypothesis.errors import FlakyStrategyDefinition
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from turnlog.encounter import Encounter
from turnlog.errors import IllegalPostsError, InputError, PluginError
from turnlog.registry.namespace import qualified
from turnlog.schema.literals import quote, write
from turnlog.session.lines import line_of
from turnlog.session.playthrough import Playthrough
from turnlog.testing.trial import Found, Trial, classify, offers, replay_faults

STEPS = 25
SHRINKING_TRIES = 30

_PICK = st.integers(0, 11)
"""A place in whatever list there is to choose from when the step is taken."""
_TIMINGS = ("", "until=start", "until=end", "until=scene", "rounds=1", "secret=yes")
_ABILITIES = Path(__file__).with_name("abilities.toml")


class Broken(Exception):
    """A game has broken a promise."""


class _ShrunkEnough(BaseException):
    """Stops Hypothesis, which would go on shrinking for minutes."""


def play_combinations(setups: Sequence[Trial], games: int, first_seed: int) -> tuple[Trial, Found] | None:
    """The shortest game that was found to break a promise, if any does."""
    limits = settings(
        max_examples=games,
        stateful_step_count=STEPS,
        database=None,
        deadline=None,
        derandomize=False,
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
        report_multiple_bugs=False,
        phases=(Phase.generate, Phase.shrink),
    )
    faults: list[tuple[Trial, Found]] = []
    tries = count()

    def table() -> Table:
        if faults and next(tries) >= SHRINKING_TRIES:
            raise _ShrunkEnough
        return Table(setups, faults)

    # Stopping in the middle of shrinking looks to hypothesis like a flaky test.
    with suppress(Broken, _ShrunkEnough, FlakyStrategyDefinition):
        run_state_machine_as_test(cast(Any, seed(first_seed)(table)), settings=limits)
    return min(faults, key=lambda fault: len(fault[0].lines), default=None)


def _nth(choices: Sequence[str], pick: int) -> str:
    return write(choices[pick % len(choices)]) if choices else "Nobody"


class Table(RuleBasedStateMachine):
    """A GM and players who try anything. Most of it is allowed, and what is refused is a part of the log too."""

    def __init__(self, setups: Sequence[Trial], faults: list[tuple[Trial, Found]]) -> None:
        super().__init__()
        self._setups, self._faults, self._checked = setups, faults, 0

    @initialize(pick=_PICK)
    def set_up(self, pick: int) -> None:
        self.trial = self._setups[pick % len(self._setups)]
        self.game, self._opening = Encounter._of(self.trial.play()), len(self.trial.play().log)

    def _fail(self, found: Found) -> NoReturn:
        self._faults.append((self.trial, found))
        raise Broken

    def _actor(self, pick: int) -> str:
        return _nth(self.game.look().world.names("actor"), pick)

    def _stat(self, pick: int) -> str:
        look = self.game.look()
        lines = (line for line in look.stack.sheet("actor").values() if line.owner in look.stack.owners)
        return _nth([qualified(line) for line in lines if line.lasts and line.is_numeric], pick)

    def _post(self, line: str, seat: str | None = None) -> None:
        self.trial = self.trial.with_lines([*self.trial.lines, line])
        try:
            self.game.post(line, seat=seat)
        except InputError:
            self.trial = self.trial.with_lines(self.trial.lines[:-1])
        except PluginError as error:
            self._fail(classify(error))

    @rule(picks=st.lists(_PICK, min_size=2, max_size=6), how=st.sampled_from(("", "", "secret=yes", "seat", "queue")))
    def play(self, picks: list[int], how: str) -> None:
        """Whoever is up takes what is offered, with their arm if they have one, and windows open and close."""
        for pick in picks:
            if (upcoming := self.game.next()) is None:
                return
            look, actor = self.game.look(), next(iter(upcoming.actors), None)
            by_verb = {type(each): each for each in reversed(offers(look, actor))} if actor else {}
            choices = [*by_verb.values(), *filter(None, [upcoming.then])]
            if not choices:
                return
            action = choices[pick % len(choices)]
            line = line_of(self.game._game, action)
            if action.actor and look.stack.action_of[type(action)] is look.stack.armed_verb:
                line += "".join(f" using={write(arm.name)}" for arm in look.arms(action.actor)[:1])
            if how == "queue" and action.actor:
                self._post(f"{write(action.actor)}: core.queue {quote(line)} {quote(line)}")
            elif how in ("seat", "queue"):
                self._post(line, action.actor)
            else:
                self._post(f"{line} {how}".strip())

    @rule()
    def let_bots_play(self) -> None:
        self._post("core.autoplay cap=6")

    @rule(actor=_PICK, stat=_PICK, value=st.integers(0, 6))
    def arm(self, actor: int, stat: int, value: int) -> None:
        self._post(f"core.counter {self._actor(actor)} Charges 2 refresh=scene")
        self._post(f"core.arm {self._actor(actor)} Relic {self._stat(stat)}={value} costs=Charges:1")

    @rule(actor=_PICK, line=st.sampled_from(("core.use Mend", "core.auto Retort always", "core.auto Retort ask")))
    def gain_abilities(self, actor: int, line: str) -> None:
        self._post(f"core.abilities {quote(str(_ABILITIES))}")
        self._post(f"core.give {self._actor(actor)} Retort,Padding,Mend")
        self._post(f"{self._actor(actor)}: {line}")

    @rule(
        actor=_PICK, other=_PICK, stat=_PICK, change=st.sampled_from(("+=2", "-=1")), timing=st.sampled_from(_TIMINGS)
    )
    def start_effect(self, actor: int, other: int, stat: int, change: str, timing: str) -> None:
        on, of = self._actor(actor), self._actor(other)
        self._post(f"core.effect Spell{other % 2} on={on} of={of} {self._stat(stat)}{change} {timing}".strip())

    @rule(
        actor=_PICK,
        pick=_PICK,
        line=st.sampled_from(
            (
                "core.end-effect Spell{digit}",
                "core.set {actor} {stat}=2",
                "core.set {actor} {stat}+=1 secret=yes",
                "core.hurt {actor} {pick}",
                "core.heal {actor} 2",
                "{actor}: core.spend Charges",
                "core.recover long",
                "core.add Extra{digit} like={actor} hidden=yes",
                "core.add Extra{digit} like={actor} private=yes",
                "core.unhide {actor}",
                "core.remove {actor}",
            )
        ),
    )
    def rule_on_someone(self, actor: int, pick: int, line: str) -> None:
        self._post(line.format(actor=self._actor(actor), stat=self._stat(pick), pick=pick, digit=pick % 2))

    @rule(actor=_PICK, line=st.sampled_from(("scene Act{n}", "scene Act{n} with={actor}", "end-scene")))
    def change_scene(self, actor: int, line: str) -> None:
        self._post("core." + line.format(n=len(self.game), actor=self._actor(actor)))

    @rule(back=_PICK)
    def rewind(self, back: int) -> None:
        self._post(f"core.rewind {max(len(self.game) - back, self._opening + 1)}")

    @rule(back=_PICK, actor=_PICK, inserts=st.booleans())
    def adopt(self, back: int, actor: int, inserts: bool) -> None:
        n, line = max(len(self.game) - back, self._opening + 1), f"core.hurt {self._actor(actor)} 1"
        with suppress(InputError, IllegalPostsError):
            self.game.whatif(
                insert={n: line} if inserts else {}, drop=() if inserts else n, adopt=True, reason="a test"
            )
            change = f'--insert {n} "{line}"' if inserts else f"--drop {n}"
            self.trial = self.trial.with_lines([*self.trial.lines, f"# and then: whatif {change} --adopt"])

    @invariant()
    def keeps_its_promises(self) -> None:
        if len(self.game) != self._checked:
            self._checked = len(self.game)
            for found in chain(replay_faults(self.game._game), self._export_faults()):
                self._fail(found)

    def _export_faults(self) -> Iterator[Found]:
        script = self.trial.with_lines(self.game.script().splitlines()).script()
        again = Playthrough(script)
        if again.findings or Encounter._of(again.game).state() != self.game.state():
            yield "codec", f"its exported script plays another game: {next(iter(again.findings), 'the state differs')}"
