"""Evidence for a pair, and latent topics. Import this only once the model is known to be there."""

import posixpath
import re
from collections.abc import Collection, Iterator

import numpy as np

from ripwire_py.gaps.found import Pair, Passage, Topic
from ripwire_py.gaps.site import Site
from ripwire_py.semantic.encoder import Vectors, load

_MOST_EVIDENCE = 3
_BLOCK = 512
_NAME_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+")


class Meanings:
    def __init__(self, site: Site, passages: list[Passage]) -> None:
        self._settings = site.settings
        self._cache_folder = site.cache_folder
        self._passages = passages
        self._vectors = self._embed([passage.text for passage in passages])

    def _embed(self, texts: list[str]) -> Vectors:
        return load().embed(texts, self._cache_folder)

    def evidence(self, pair: Pair, gists: list[str]) -> Pair:
        """A passage is as good as its worse score, so one about a single half cannot qualify."""
        halves = [f"{title_of(subject)}. {gist}" for subject, gist in zip(pair.subjects, gists, strict=True)]
        scores = (self._vectors @ self._embed(halves).T).min(axis=1)
        close = sorted(np.flatnonzero(scores >= self._settings.evidence_similarity), key=lambda row: -scores[row])
        found: dict[str, Passage] = {}
        for row in close:
            passage = self._passages[row]
            if not any(passage.text in gist for gist in gists):
                found.setdefault(passage.text, passage._replace(similarity=float(scores[row])))
        return pair._replace(evidence=tuple(found.values())[:_MOST_EVIDENCE])

    def topics(self, notes: Collection[str]) -> list[Topic]:
        """Those that are put in most different words come first."""
        names = self._embed([*map(title_of, notes)])
        rows = [row for row, passage in enumerate(self._passages) if passage.path in notes]
        found = []
        for cluster in self._clusters(rows):
            centre = self._vectors[cluster].mean(axis=0)
            centre /= np.linalg.norm(centre)
            if (names @ centre).max() < self._settings.centre_similarity:
                scored = (self._passages[r]._replace(similarity=float(self._vectors[r] @ centre)) for r in cluster)
                found.append(Topic(tuple(sorted(scored, key=lambda passage: -round(passage.similarity, 4)))))
        return sorted(found, key=lambda topic: (-len({p.text for p in topic.passages}), -len(topic.passages)))

    def _clusters(self, rows: list[int]) -> Iterator[list[int]]:
        """Each grows around one passage, so a chain of likenesses cannot join two subjects."""
        vectors, bar = self._vectors[rows], self._settings.topic_similarity
        blocks = (vectors[start : start + _BLOCK] @ vectors.T for start in range(0, len(rows), _BLOCK))
        sizes = [int(size) for block in blocks for size in (block >= bar).sum(axis=1)]
        free = np.ones(len(rows), dtype=bool)
        for seed in sorted(range(len(rows)), key=lambda number: -sizes[number]):
            if sizes[seed] < self._settings.topic_notes or not free[seed]:
                continue
            scores = vectors @ vectors[seed]
            members = sorted(np.flatnonzero((scores >= bar) & free), key=lambda number: scores[number])
            best = {self._passages[rows[number]].path: rows[number] for number in members}
            if len(best) >= self._settings.topic_notes:
                free[members] = False
                yield sorted(best.values())


def title_of(subject: str) -> str:
    """`cart/tax_rules.md` and `cart.py::TaxRules` as words."""
    path, _, qualname = subject.partition("::")
    return " ".join(_NAME_PART.findall(qualname or posixpath.splitext(posixpath.basename(path))[0]))
