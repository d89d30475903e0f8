"""Short ways to play a few lines of wod."""

from turnlog import Encounter, Fact, Record


def play(*lines: str, options: str = "") -> Encounter:
    return Encounter.from_text("\n".join([f"use wod {options}", "seed 1", *lines]))


def resolve(*lines: str) -> Record:
    return play(*lines).declare("resolve")


def facts(record: Record, name: str) -> list[Fact]:
    return [fact for fact in record.events if fact.name == name]


def each(record: Record, name: str, field: str) -> list:
    return [fact[field] for fact in facts(record, name)]


def dice(record: Record, roll: str) -> list[int]:
    """The size of each throw of a roll."""
    return [len(thrown.faces) for thrown in record.rolls if thrown.name == roll]


def refusal(game: Encounter, line: str) -> str | None:
    refused = game.declare(line).refused
    return refused and refused.rule
