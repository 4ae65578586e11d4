"""Notes, listed or beside what they are about. Their text is always quoted, as data."""

import json
from collections import Counter
from typing import TYPE_CHECKING, Any

from ripwire_py.index.project import NOTES_FILE
from ripwire_py.notes.status import DEAD, NoteStanding
from ripwire_py.render.safe import count, document, plain, styled

if TYPE_CHECKING:
    from ripwire_py.operations.notes import Notes

_COLOURS = {"fresh": "green", "unverified": "dim"} | dict.fromkeys(DEAD, "red")


def quoted(text: str) -> str:
    """Someone's words on one line, inside quotation marks that they cannot close."""
    return plain(json.dumps(text, ensure_ascii=False))


def note_line(standing: NoteStanding) -> str:
    """A note where it accompanies something else; without colour."""
    note = standing.note
    mark = "" if standing.status == "fresh" else f", {standing.status}"
    why = f": {standing.detail}" if standing.status == "changed" else ""
    return f"{plain(f'note {note.id} ({note.date}{mark}{why}):')} {quoted(note.text)}"


def rider_json(standing: NoteStanding) -> dict[str, Any]:
    note = standing.note
    brief = {"id": note.id, "target": standing.target, "text": note.text, "date": note.date, "status": standing.status}
    return brief | ({"detail": standing.detail} if standing.detail else {})


def note_json(standing: NoteStanding) -> dict[str, Any]:
    note = standing.note
    optional = {
        "detail": standing.detail,
        "from": standing.place.route and note.target,
        "route": standing.place.route,
        "sha": note.sha,
        "branch": note.branch,
        "confirmed": note.field("confirmed"),
        "until": note.until,
    }
    lists = {"watch": list(note.watched), "supersedes": note.supersedes}
    return rider_json(standing) | {name: value or None for name, value in optional.items()} | lists


def notes_json(notes: "Notes") -> dict[str, Any]:
    return document(notes=[note_json(standing) for standing in notes.standings], warnings=notes.warnings)


def notes_text(notes: "Notes") -> str:
    tally = Counter(standing.status for standing in notes.standings)
    total = f"{count(len(notes.standings), 'note')}: {', '.join(f'{n} {status}' for status, n in tally.most_common())}."
    advice = {
        "`ripwire note confirm ID` says that a changed note still holds.": tally["changed"],
        "`ripwire note prune` removes the dangling, expired and superseded.": tally.keys() & set(DEAD),
    }
    empty = 'No notes. Add one with `ripwire note add SELECTOR "TEXT"`.'
    return "\n".join([*_listing(notes), total if tally else empty, *(line for line, due in advice.items() if due)])


def changed_text(notes: "Notes", verb: str) -> str:
    """After `add`, `confirm`, `rm` or `prune`."""
    done = f"{verb} {count(len(notes.standings), 'note')} in {NOTES_FILE}."
    return "\n".join([*_listing(notes), done if notes.standings else "No note is dangling, expired or superseded."])


def _listing(notes: "Notes") -> list[str]:
    lines = []
    for standing in notes.standings:
        note, route = standing.note, standing.place.route
        status = styled(f"{standing.status:<10}", _COLOURS.get(standing.status, "yellow"))
        lines.append(f"{plain(note.id)}  {status}  {styled(standing.target, 'bold')}  {plain(note.date)}")
        lines.append(f"    {plain(note.text)}")
        remarks = (
            standing.detail,
            route and f"from {note.target}, by {route}",
            note.watched and f"watches {', '.join(note.watched)}",
            note.until and standing.status != "expired" and f"until {note.until}",
        )
        lines += [f"    {styled(f'({remark})', 'dim')}" for remark in remarks if remark]
    return lines
