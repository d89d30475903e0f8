"""A log as a page to scrub through, alone or beside the game that it is a what-if of."""

import warnings
from collections import defaultdict
from typing import Any

from turnlog.analysis.audit import report as audit_report
from turnlog.analysis.audit.checking import Audit, audit
from turnlog.analysis.differences import differences
from turnlog.errors import InputError, TurnlogWarning
from turnlog.log.log import Log
from turnlog.log.viewers import viewer_named
from turnlog.session.game import Game
from turnlog.text.prose import printable
from turnlog.viewer.jinja import render_template
from turnlog.viewer.moments import Painter
from turnlog.viewer.pictures import MapPicture
from turnlog.viewer.tracks import Notices, Track
from turnlog.visibility.audience import Viewer

_PROBLEMS_LISTED = 20


def replay_page(
    game: Game,
    viewer: Viewer | None,
    title: str,
    at: int | None = None,
    picture: MapPicture | None = None,
    original: Game | None = None,
) -> str:
    log, found = game.log, audit(game.log, game.stack)
    rulesets, problems = " + ".join(each.name for each in log.schema.games), _problems(found, viewer)
    if found.tampered and not log.fault:
        warnings.warn(
            f"{log.name} fails its audit, and the page says so. {problems[0][1]}", TurnlogWarning, stacklevel=3
        )
    notices: Notices = {n: [("problem", text) for at, text in problems if at == n] for n, _ in problems if n}
    data, blocks = page_data(game, viewer, notices, original)
    if picture:
        picture.require_place_in(game)
    return render_template(
        "replay.html",
        title=printable(title or rulesets or "turnlog"),
        rulesets=rulesets,
        viewer=viewer.name if viewer else None,
        ok=found.ok,
        unreal=bool(found.unreal),
        verdict=audit_report.verdict(found, for_player=viewer is not None),
        problems=[(n if n and n <= len(log) else None, text) for n, text in problems[:_PROBLEMS_LISTED]],
        more_problems=max(len(problems) - _PROBLEMS_LISTED, 0),
        notes=[]
        if viewer
        else [*audit_report.proved(found), *(f"Not proved: {each}" for each in audit_report.not_proved(found))],
        # A receipt is a hash of the secrets too, and a player could try guesses against it.
        receipt=None if viewer else log.receipt(),
        data=data | ({} if at is None else {"opening": at}),
        blocks=blocks | ({"picture": picture.to_json()} if picture else {}),
    )


def page_data(
    game: Game, viewer: Viewer | None, notices: Notices | None = None, original: Game | None = None
) -> tuple[dict[str, Any], dict[str, Any]]:
    """What the page reads at once, and the blocks that it reads as it needs them."""
    painter, all_notices = Painter(), defaultdict(list, notices or {})
    data: dict[str, Any] = {}
    tracks = {}
    if original:
        its_viewer = viewer and viewer_named(original.log, viewer.name)
        tracks["original"] = Track(original, its_viewer, painter, {})
        data["originals"], changes = _beside(game.log, original.log, viewer, its_viewer)
        for n, text in changes:
            all_notices[n].append(("changed", printable(text)))
        data |= {"opening": changes[0][0]} if changes else {}
    tracks["main"] = Track(game, viewer, painter, all_notices)
    blocks: dict[str, Any] = {
        f"{name}-{n}": chunk for name, track in tracks.items() for n, chunk in enumerate(track.chunks)
    }
    blocks |= {f"backdrop-{n}": shapes for shapes, n in painter.backdrops.items()}
    return data | {name: track.index() for name, track in tracks.items()}, blocks


def _problems(found: Audit, viewer: Viewer | None) -> list[tuple[int | None, str]]:
    """A player is told where, and not the figures, which may be a secret's."""
    told = []
    for problem in found.problems:
        now = "now" if problem.kind == "changed-rules" else "should be"
        fields = [] if viewer else [each.told("recorded", now) for each in problem.fields[:4]]
        where = f"Record {problem.record}: " if problem.fields else ""
        text = f"{where}{problem.message}{' (' + '; '.join(fields) + ')' if fields else ''}."
        told.append((problem.record, printable(text[0].upper() + text[1:])))
    return told


def _beside(
    branch: Log, original: Log, viewer: Viewer | None, its_viewer: Viewer | None
) -> tuple[dict[int, int], list[tuple[int, str]]]:
    """The original's number for each record of a what-if, and what changed at which."""
    if not branch.branch or original.receipt_problem(branch.branch.parent):
        raise InputError(f"{branch.name} is not a what-if of {original.name}")
    waiting = list(original.records(1, int(branch.branch.parent.split(":")[1]), its_viewer))[::-1]
    ids, numbers, changes = {each.id for each in waiting}, {}, []
    for record in branch.records(1, branch.branch.records, viewer):
        while record.id in ids and waiting and waiting[-1].id != record.id:
            if (dropped := waiting.pop()).declaration_seen and record.seen:
                changes.append((record.n, f"Before this, the original had record {dropped.n}: {dropped.line}"))
        before = waiting.pop() if record.id in ids and waiting else None
        if before and before.seen and record.seen:
            numbers[record.n] = before.n
            if before.line != record.line or any(differences(before, record)):
                changes.append((record.n, "This ruling differs from the original's."))
        elif record.seen:
            changes.append((record.n, "The original has no such record."))
    last = max(numbers, default=0)
    changes += [
        (last, f"After this, the original had record {e.n}: {e.line}") for e in waiting[::-1] if e.declaration_seen
    ]
    return numbers, changes
