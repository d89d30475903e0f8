"""Single runs of a scenario."""

from collections.abc import Callable
from contextlib import suppress
from itertools import count

from turnlog.bots.choices import Bot
from turnlog.bots.driver import EVERYONE, Driver
from turnlog.dice.sources import PairedDice
from turnlog.encounter import Encounter
from turnlog.errors import InputError, PluginError, TurnlogError
from turnlog.kernel.decision import Decision
from turnlog.kernel.look import Look
from turnlog.kernel.naming import group_named
from turnlog.kernel.play import who_is_next
from turnlog.kernel.reducer import decide
from turnlog.kernel.refusal import Refusal
from turnlog.rules.roster import Add
from turnlog.rules.rulings import Rewind
from turnlog.rules.scenes import EndScene
from turnlog.rules.templates import MakeTemplate
from turnlog.schema.data import AnyAction
from turnlog.schema.extras import NO_EXTRAS, Extras
from turnlog.schema.names import fold, unknown
from turnlog.script.directives import Autoplay
from turnlog.session.autoplay import find_bot, play_directive, recording
from turnlog.session.groups import declarations, supplied
from turnlog.simulation.chances import Chance
from turnlog.simulation.openings import opening_of
from turnlog.simulation.runs import Observer, Run, actor_figures, events_so_far, own_figures
from turnlog.simulation.scenario import Scenario
from turnlog.simulation.stakes import Stakes, Toll
from turnlog.simulation.variants import sort_changes
from turnlog.state.rows import Campaign, Standing, Template, latest
from turnlog.state.secrets import LastSeen
from turnlog.state.world import Entity, World
from turnlog.toolkit.caveats import left_to_the_gm
from turnlog.visibility.labels import keep_last_seen

Decide = Callable[[AnyAction, Extras], Decision]


class Prepared:
    """A scenario played as far as its first `autoplay`, where the runs part ways."""

    def __init__(self, scenario: Scenario, seed: int | None) -> None:
        self.scenario, self._opening = scenario, opening_of(scenario, seed)
        self.stack, self.seed, self.rest = self._opening.stack, self._opening.seed, self._opening.rest
        game, findings, self.varies = self._opening.open(1)
        self.world, self._last_id, self._events = game.world, game.next_id - 1, events_so_far(game)
        # An expect cannot hold for all dice, but a refusal in one run is a warning about the rest.
        self.findings = [each for each in findings if each.refusal or not self.varies]
        self.not_automated = left_to_the_gm(Look(self.stack, self._with_later_templates()))
        last = Look(self.stack, self.world).at(latest(self.world).scene)
        ends_in_a_fight = last.stack.contest and not _travels_on(last.at(None))
        self.sides = list(dict.fromkeys(map(last.side, last.world.names("actor")))) if ends_in_a_fight else []
        self.stakes = Stakes(last) if self.sides and not self.rest else None
        """Only for a single fight, whose cast is known from the start."""
        self.parties = [name for kind in self.stack.acting_kinds if kind != "actor" for name in self.world.names(kind)]
        """What can win besides a side, such as an expedition."""
        self.names = self._names()
        """All that can be given a bot."""
        self.bots = self._bots()
        self.chances = [Chance(self.stack, text, self.names) for text in scenario.chances]
        if not any(game.routine for game in self.stack.games.values()):
            raise InputError(f"{scenario.name}: no ruleset in use says who acts next, so bots cannot play it")
        for step in self.rest:
            if isinstance(step.what, Rewind):
                raise InputError(f"{scenario.name}:{step.line}: a rewind after the first autoplay cannot be simulated")

    def run(self, number: int) -> Run:
        stack, driver = self.stack, None
        try:
            if self.varies:
                game, findings, _ = self._opening.open(number)
                world, dice, events = game.world, game.dice, events_so_far(game)
            else:
                world, dice, events, findings = self.world.fork(), PairedDice(self.seed, number), self._events, []
            observer, ids = Observer(stack, world, events), count(self._last_id + 1)

            def rule_on(action: AnyAction, extras: Extras) -> Decision:
                n = next(ids)
                if world.shared.scenes:
                    observer.before()
                decision = decide(stack, world, action, extras, dice, n, n)
                if decision.has_secrets or LastSeen in world.tables:
                    keep_last_seen(stack, decision)
                observer.after(decision)
                return decision

            def choose(action: AnyAction, extras: Extras, bot: Bot) -> Decision:
                if action.actor and not world.shared.scenes:
                    observer.ends_in_scene = False
                return rule_on(action, extras)

            driver = Driver(stack, world, self.bots, f"{self.seed}\0{number}", choose, unrecorded=True)
            refused = (*((each.line, each.message) for each in findings if each.refusal), *self._play(driver, rule_on))
            observer.finish()
            home, scenes = driver.home.at(None), tuple(observer.results)
            only_scenes = scenes and home.stack.contest and observer.ends_in_scene
            figures = scenes[-1].figures if only_scenes else own_figures(home, observer.events)
            actors, kinds = actor_figures(home, driver.actions_by, observer.dealt)
            came_up = tuple(each.text for each in self.chances if each.came_up(observer.everything))
            toll = self.stakes.toll(home, (event for event, _ in observer.everything)) if self.stakes else Toll()
            measured = (figures, actors, scenes, refused, came_up, kinds, toll)
            return Run(number, observer.winner, driver.actions, None, *measured)
        except Exception as error:
            told = error if isinstance(error, TurnlogError) else stack.book.blame(error, "playing")
            return Run(number, None, driver.actions if driver else 0, str(told), {}, {})

    def keep(self, number: int) -> Encounter:
        """The same run, with its log. One that ends in an error is kept as far as it got."""
        game = self._opening.open(number).game
        with suppress(PluginError, InputError):
            driver = Driver(self.stack, game.world, self.bots, f"{self.seed}\0{number}", recording(game, []))
            self._play(driver, lambda action, extras: game.rule_on(action, extras)[1])
        return Encounter._of(game)

    def _play(self, driver: Driver, rule_on: Decide) -> list[tuple[int, str]]:
        """The rest of the script, the scenes that it leaves open, and the world outside. Returns what was refused."""
        world, cap, refused = driver.home.world, self.scenario.cap, []
        opened = world.get(Campaign).scenes_opened - len(world.shared.scenes)
        for step in self.rest:
            step = step.addressed(self.stack, world)
            if isinstance(step.what, Autoplay):
                play_directive(driver, step.what, cap)
            elif isinstance(step.what, AnyAction) and step.is_action:
                decisions = declarations(self.stack, world, step.what, step.extras, rule_on)
                refused += [(step.line, Refusal.of(each.refusal).told) for each in decisions if each.refusal][:1]
        cap += driver.actions
        if all([driver.play(scene, cap) for scene in driver.home.scenes()]):  # noqa: C419 (every scene is played)
            home = driver.home.at(None)
            had_scenes = world.get(Campaign).scenes_opened > opened
            if not had_scenes or _travels_on(home):
                for scene in home.scenes():
                    rule_on(EndScene(scene), NO_EXTRAS)
                driver.play("", cap)
        return refused

    def _with_later_templates(self) -> World:
        """The world once it has every template that the rest of the script will make or call for."""
        world, dice = self.world.fork(), PairedDice(self.seed, 0)
        for step in self.rest:
            if isinstance(step.what, AnyAction) and step.is_action:
                for action in (*supplied(self.stack, world, step.what), step.what):
                    if isinstance(action, MakeTemplate):
                        decide(self.stack, world, action, NO_EXTRAS, dice, 0, 0)
        return world

    def _names(self) -> list[str]:
        worlds, templates = self.world.everywhere(), self.world.all(Template).values()
        later = [step.what for step in self.rest]
        return [
            *(name for world in worlds for name in world.all(Entity)),
            *(standing.side for world in worlds for standing in world.all(Standing).values()),
            *(name for template in templates for name in (template.name, template.side) if name),
            *(name for add in later if isinstance(add, Add | MakeTemplate) for name in (add.name, add.side) if name),
        ]

    @property
    def contenders(self) -> list[str]:
        """All that could win: the sides, those of later scenes included, and the parties."""
        later = [step.what for step in self.rest if isinstance(step.what, Add | MakeTemplate)]
        sides = [standing.side for world in self.world.everywhere() for standing in world.all(Standing).values()]
        sides += [template.side for template in self._with_later_templates().all(Template).values() if template.side]
        return [*sides, *(each.side or each.name for each in later), *self.parties]

    def _bots(self) -> dict[str, Bot]:
        known = {fold(name): name for name in (*self.names, EVERYONE)}
        bots = {EVERYONE: find_bot(self.stack, "default")}
        for side, bot in (*self.scenario.bots, *sort_changes(self.stack, self.scenario.changes)[2]):
            if not (group := group_named(latest(self.world), side)) and fold(side) not in known:
                raise InputError(f"a bot is given for an {unknown('side', side, self.sides or known.values())}")
            bots |= dict.fromkeys([*group, known.get(fold(side), side)], find_bot(self.stack, bot))
        return bots


def _travels_on(home: Look) -> bool:
    """Whether the world outside scenes has someone with something to do, such as a party with a goal."""
    upcoming = None if home.stack.contest else who_is_next(home)
    return bool(upcoming and (upcoming.actors or (upcoming.then and upcoming.then.actor)))
