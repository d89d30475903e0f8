"""Small games for the tests to play on from."""

from typing import Any

from turnlog import Encounter


def game(script: str, options: str = "") -> Encounter:
    return Encounter.from_text(f"use fengshui {options}\nseed 1\n{script}")


def duel(
    hero: str = "", foe: str = "", shots: tuple[int, int] = (14, 11), options: str = "", then: str = ""
) -> Encounter:
    """Hero against Guard, with the first sequence started."""
    return game(
        f"""add Hero side=heroes kind=hero {hero}
        add Guard side=villains {foe}
        Hero: initiative total={shots[0]}
        Guard: initiative total={shots[1]}
        start
        {then}""",
        options,
    )


def stat(encounter: Encounter, actor: str, field: str) -> Any:
    return encounter.ask(f"actor {actor}")[field]


def up(encounter: Encounter) -> str | None:
    return encounter.ask("turn")["actor"]


def told(encounter: Encounter, line: str) -> list[str]:
    """The names of the events of a line that must be accepted."""
    record = encounter.declare(line)
    assert record.refused is None, record.refused.text
    return [event.name for event in record.events]


def refusal(encounter: Encounter, line: str) -> str | None:
    refused = encounter.declare(line).refused
    return refused.rule if refused else None
