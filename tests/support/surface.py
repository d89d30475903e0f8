"""Lists the public names, one to a line. Run as a script, it adds the new ones to tests/released.txt."""

import inspect
from pathlib import Path

import turnlog
from turnlog import testing, toolkit
from turnlog.cli import app
from turnlog.engine.catalog import CORE, Catalog
from turnlog.engine.fields.markers import UNLISTED

RELEASED = Path(__file__).parents[1] / "released.txt"
BUNDLED = ("d616", "fengshui", "hexcrawl", "objectives", "wish", "woa", "wod")


def released():
    lines = RELEASED.read_text("utf-8").splitlines()
    return {name: parts.split() for name, _, parts in (line.partition(":") for line in lines)}


def surface():
    """Each public thing, with its parameters, flags or fields."""
    found = {f"python {module.__name__}": list(module.__all__) for module in (turnlog, toolkit, testing)}
    for owner in (turnlog.Encounter, turnlog.Ruleset, toolkit.TurnOrder):
        methods = {name: getattr(owner, name) for name in vars(owner) if name == "__init__" or name[0] != "_"}
        found |= {f"call {owner.__name__}.{name}": parameters(method) for name, method in methods.items()}
    found |= {f"call {each.__name__}": parameters(each) for each in (turnlog.simulate, testing.check_ruleset)}
    for name, command in app.commands.items():
        found[f"command {name}"] = [flag for each in command.params for flag in each.opts if flag[0] == "-"]
    for ruleset in (CORE, *map(Catalog().load, BUNDLED)):
        found |= {f"{ruleset.name} {name}": parts for name, parts in vocabulary(ruleset).items()}
    return found


def parameters(method):
    return [name for name in inspect.signature(method).parameters if name != "self"] if callable(method) else []


def vocabulary(ruleset):
    found = {
        "rules": [rule.partition(".")[2] for rule in ruleset.rules],
        "options": list(ruleset.option_shape.names) if ruleset.option_shape else [],
        "sheet": [line.field.name for line in ruleset.sheet],
        "rolls": list(ruleset.rolls),
        "calculations": [each.name for each in ruleset.calculations],
    }
    found |= {f"verb {spec.name}": list(spec.shape.names) for spec in ruleset.actions}
    for spec in ruleset.questions:
        found[f"ask {spec.name}"] = [*spec.shape.names, *ruleset.answers[spec.shape.cls].shape.names]
    for spec in ruleset.events:
        listed = [field.name for field in spec.shape.fields if UNLISTED not in field.markers]
        found[f"event {spec.name}"] = [] if spec.quiet else listed
    return found


if __name__ == "__main__":
    merged = released() if RELEASED.exists() else {}
    for name, parts in surface().items():
        merged[name] = list(dict.fromkeys([*merged.get(name, ()), *parts]))
    RELEASED.write_text("".join(f"{name}: {' '.join(parts)}".rstrip() + "\n" for name, parts in merged.items()))
