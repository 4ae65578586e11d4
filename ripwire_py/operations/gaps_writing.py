"""Gathering all that was written about the code, for `gaps`."""

import re
from bisect import bisect_left
from typing import NamedTuple

from ripwire_py.describe.outline import comments_above
from ripwire_py.gaps.explanations import OTHER_DOCS, Text, sections
from ripwire_py.gaps.found import Passage
from ripwire_py.gaps.resolving import SUFFIXES
from ripwire_py.gaps.site import Site
from ripwire_py.gaps.vault import read_texts
from ripwire_py.index.paths import is_test
from ripwire_py.index.project import NOTES_FILE, Project
from ripwire_py.index.snapshot import Snapshot
from ripwire_py.index.symbol import Symbol
from ripwire_py.notes.book import notebook
from ripwire_py.rules.library import library

_FOR_A_TOOL = re.compile(rb"(?:#|//|/\*)\s*(?:noqa|type:|pragma|pylint|nolint|eslint|@ts-|TODO|FIXME)")


class Writing(NamedTuple):
    docs: dict[str, str]
    notes: list[Text]
    texts: list[Text]
    """The notes, the rules and the sections of the docs."""
    note_passages: list[Passage]
    warnings: list[str]


def writing(site: Site, project: Project) -> Writing:
    book = notebook(project)
    live = book.live(range(len(book.lines)))
    notes = [Text(standing.place.ids, "", standing.note.text) for standing in live]
    rules = [Text(tuple(r.targets), r.title, "\n".join(r.lines(full=True))) for r in library(project).select()]
    docs = read_texts(site, (path for path in site.files([""], (*SUFFIXES, *OTHER_DOCS)) if not is_test(path)), [])
    parts = (part for path, text in docs.items() for part in sections(path, text, site.settings.index_links))
    passages = [Passage(NOTES_FILE, standing.note.line, standing.note.text) for standing in live]
    return Writing(docs, notes, [*notes, *rules, *parts], passages, book.warnings)


def comments_of(now: Snapshot, symbol: Symbol) -> str:
    """Its docstring, the comment above it and those inside it; for a class, those of its members too."""
    content, facts = now.source(symbol.path).bytes, now.facts(symbol.path)
    first, last = (bisect_left(facts.comments, (offset, 0)) for offset in (symbol.start, symbol.end))
    spans = [*comments_above(content, facts, symbol), *facts.comments[first:last]]
    comments = (content[start:end] for start, end in spans if not _FOR_A_TOOL.match(content, start))
    return b"\n".join(comments).decode(errors="replace")
