"""The one way through: an action is decided into events or a refusal."""

from turnlog.dice.sources import Dice
from turnlog.errors import PluginError, TurnlogError
from turnlog.kernel.decision import Decision
from turnlog.kernel.look import Refused, name_is_taken
from turnlog.kernel.routing import address
from turnlog.kernel.turn import Turn
from turnlog.registry.specs import ActionSpec
from turnlog.registry.stack import Stack
from turnlog.schema.data import AnyAction
from turnlog.schema.extras import Extras
from turnlog.state.world import NameTaken, World


def decide(
    stack: Stack, world: World, action: AnyAction, extras: Extras, dice: Dice, number: int, action_id: int
) -> Decision:
    """Runs the steps of the procedure on one action. A refused or failed one leaves the world as it was.

    The steps emit events, and each event changes the world at once, through `apply`. Nothing else may change it.
    """
    stack, world, spec, extras = address(stack, world, action, extras)
    decision = Decision(world, spec, action, extras, number, action_id)
    turn = Turn(stack, world, decision, dice)
    shared = world.shared
    outer_journal, shared.journal = shared.journal, decision.journal
    try:
        for step in stack.book.procedure.steps:
            step(turn)
        if decision.evolved != len(decision.journal):
            raise _wrote_while_deciding(stack, spec)
    except Refused as refused:
        decision.refuse(refused)
    except NameTaken as taken:
        decision.refuse(name_is_taken(*taken.args))
    except BaseException as error:
        decision.undo()
        if isinstance(error, TurnlogError) or not isinstance(error, Exception):
            raise
        raise stack.book.blame(error, f"deciding {spec.name}") from error
    finally:
        shared.journal = outer_journal
    if world.scene and not decision.events:
        decision.enter(world.scene)
    return decision


def _wrote_while_deciding(stack: Stack, spec: ActionSpec) -> PluginError:
    suspects = " or ".join(each.name for each in stack.rulesets[1:])
    return PluginError(f"the ruleset {suspects} changed the world while deciding {spec.name}; only evolve may")
