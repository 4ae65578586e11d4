"""The Markdown notes of a site, and the graph of their links."""

import gc
import os
import posixpath
from collections.abc import Iterable
from functools import cache, partial
from typing import NamedTuple

from ripwire_py import progress
from ripwire_py.config.sections.gaps import Settings
from ripwire_py.errors import RipwireError
from ripwire_py.gaps import heuristics
from ripwire_py.gaps.decisions import unexplained_kind
from ripwire_py.gaps.found import DOCS, LINKED, Decision, Hub, Pair
from ripwire_py.gaps.markdown import parse
from ripwire_py.gaps.resolving import SUFFIXES, Resolver
from ripwire_py.gaps.seal import is_report
from ripwire_py.gaps.site import Site
from ripwire_py.index.source import MAX_SOURCE_BYTES
from ripwire_py.storage.files import decode

_PARALLEL_FROM = 400


class Note(NamedTuple):
    links: list[str]
    words: int
    decision: str
    """Its kind, if it is a decision with no stated reason."""
    warning: str


class Vault:
    def __init__(self, site: Site, folders: list[str]) -> None:
        self.settings = site.settings
        self.warnings: list[str] = []
        self.texts = read_texts(site, site.files(folders, SUFFIXES), self.warnings)
        self.notes = dict(zip(self.texts, _notes(self.texts, site.settings), strict=True))
        self.warnings += [note.warning for note in self.notes.values() if note.warning]
        resolve = cache(Resolver(self.notes).resolve)
        self.links = {
            path: set(map(partial(resolve, posixpath.dirname(path)), note.links)) - {"", path}
            for path, note in self.notes.items()
        }

    def pairs(self) -> list[Pair]:
        bridged = heuristics.bridged(self.links, self.settings)
        found = (p for p in heuristics.kept_together(self.links, LINKED, self.settings) if p.subjects not in bridged)
        return heuristics.ranked(pair for pair in found if not heuristics.adjacent(self.links, pair.a, pair.b))

    def hubs(self) -> list[Hub]:
        settings = self.settings
        return heuristics.stub_hubs(self.links, DOCS, lambda path: self.notes[path].words, settings, settings.hub_words)

    def decisions(self) -> list[Decision]:
        inbound = heuristics.inbound(self.links)
        found = (Decision(path, DOCS, n.decision, inbound[path]) for path, n in self.notes.items() if n.decision)
        return sorted(found, key=lambda decision: (-decision.weight, decision.target))


def read_texts(site: Site, paths: Iterable[str], warnings: list[str]) -> dict[str, str]:
    """Without our own reports. A file that cannot be read is left out with a warning."""
    texts = {}
    for path in paths:
        try:
            with open(os.path.join(site.root, path), "rb") as stream:
                if os.fstat(stream.fileno()).st_size > MAX_SOURCE_BYTES:
                    raise RipwireError(f"{path}: over the limit of 2 MB for a note. Split or exclude it.")
                texts[path] = decode(stream.read(), path)
        except OSError as error:
            warnings.append(f"left out {path}: {error.strerror}.")
        except RipwireError as error:
            warnings.append(f"left out {error}")
    return {path: text for path, text in texts.items() if not is_report(text)}


def _notes(texts: dict[str, str], settings: Settings) -> list[Note]:
    read = partial(_note, settings)
    if len(texts) < _PARALLEL_FROM:
        return list(map(read, texts.items()))
    from concurrent.futures import ProcessPoolExecutor

    with ProcessPoolExecutor(initializer=gc.freeze) as pool:
        return list(progress.track(pool.map(read, texts.items(), chunksize=50), len(texts), "Reading"))


def _note(settings: Settings, file: tuple[str, str]) -> Note:
    path, text = file
    page = parse(text)
    try:
        return Note(page.links, page.words, unexplained_kind(path, page, settings), "")
    except RipwireError as error:
        return Note(page.links, page.words, "", str(error))
