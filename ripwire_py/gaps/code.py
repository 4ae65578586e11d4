"""The graph of the code: which symbols use which, and what changes together. Tests are no part of it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from ripwire_py.config.patterns import matcher
from ripwire_py.config.sections.gaps import Settings
from ripwire_py.coupling.usual import frequent_pairs
from ripwire_py.gaps import heuristics
from ripwire_py.gaps.explanations import OTHER_DOCS, Explanations, Text
from ripwire_py.gaps.found import CHANGED, CODE, USED, Hub, Pair
from ripwire_py.gaps.resolving import SUFFIXES
from ripwire_py.gaps.words import count_words, phrases
from ripwire_py.index.graph import POSSIBLE, SURE, Edge, graph_of
from ripwire_py.index.paths import is_test
from ripwire_py.index.project import Project
from ripwire_py.index.symbol import Symbol
from ripwire_py.languages import is_source


class Code:
    def __init__(self, project: Project, texts: Iterable[Text], comments: Callable[[Symbol], str]) -> None:
        self.comments = cache(comments)
        self.project = project
        self.settings = project.settings.section(Settings)
        self.now = now = project.worktree
        self.graph = graph_of(now)
        edges = self.graph.edges()
        self.symbols = {s.id: s for s in now.symbols(filter(self._counts, now.paths)) if not s.test}
        self.written = Explanations(texts, self.symbols)
        self.links: dict[str, set[str]] = defaultdict(set)
        self._touching: dict[str, set[str]] = defaultdict(set)
        """Every use, however unsure, between symbols and between their files."""
        for edge in edges:
            self._touching[edge.source].add(edge.target)
            self._touching[edge.source.partition("::")[0]].add(edge.target.partition("::")[0])
            if self._is_use(edge):
                self.links[edge.source].add(edge.target)

    def _counts(self, path: str) -> bool:
        return not is_test(path) and not matcher(self.settings.exclude)(path)

    def _is_use(self, edge: Edge) -> bool:
        target = self.symbols.get(edge.target)
        if target is None or edge.certainty == POSSIBLE or (edge.certainty != SURE and target.decorators):
            return False
        return edge.source in self.symbols if "::" in edge.source else self._counts(edge.source)

    def used_together(self) -> list[Pair]:
        functions = {source: targets for source, targets in self.links.items() if source in self.symbols}
        found = heuristics.kept_together(functions, USED, self.settings)
        return heuristics.ranked(pair for pair in found if not self._explained(pair.a, pair.b))

    def changed_together(self) -> list[Pair]:
        rules = frequent_pairs(self.project, self.settings.min_co_changes)
        pairs = (Pair(r.trigger, r.companion, CHANGED, r.commits, r.confidence * r.co_changes) for r in rules)
        return heuristics.ranked(p for p in pairs if self._are_code(p.a, p.b) and not self._explained(p.a, p.b))

    def _are_code(self, *paths: str) -> bool:
        """A test or a page of the docs follows its code, and nobody wonders why."""
        docs = any(path.lower().endswith((*SUFFIXES, *OTHER_DOCS)) for path in paths)
        present = all(self._counts(path) and self.now.exists(path) for path in paths)
        return present and not docs and 0 < len(self.now.judged(paths)) == sum(map(is_source, paths))

    def _explained(self, a: str, b: str) -> bool:
        if heuristics.adjacent(self._touching, a, b) or self.written.name_both(a, b):
            return True
        if a not in self.symbols or b not in self.symbols:
            return False
        first, second = self.symbols[a], self.symbols[b]
        return self._kin(first, second) or self._tells_of(first, second) or self._tells_of(second, first)

    def _kin(self, first: Symbol, second: Symbol) -> bool:
        """The code itself relates the members of one class, and a class with what makes or takes it."""
        one, other = (self._unit(symbol) for symbol in (first, second))
        reach = ((one, other), (one, second.id), (first.id, other))
        return one == other or any(heuristics.adjacent(self._touching, *ends) for ends in reach)

    def _unit(self, symbol: Symbol) -> str:
        owner = self.graph.resolver.owner(symbol) if symbol.parent else None
        return owner.id if owner else f"{symbol.path}::{symbol.qualname.partition('::')[0]}"

    def _tells_of(self, symbol: Symbol, other: Symbol) -> bool:
        content = self.now.read(symbol.path) or b""
        return other.name.encode() in content and bool(phrases((other.name,)).search(self.comments(symbol)))

    def hubs(self) -> list[Hub]:
        return heuristics.stub_hubs(self.links, CODE, self._words, self.settings, self.settings.code_hub_words)

    def _words(self, target: str) -> int:
        return sum(map(count_words, self.documentation(self.symbols[target])))

    def documentation(self, symbol: Symbol) -> Iterator[str]:
        """A method has that of the methods it overrides too, and an overload that of its siblings."""
        siblings = (other for other in self.now.facts(symbol.path).symbols.values() if other.family == symbol.family)
        for documented in (*siblings, *(self.graph.resolver.overridden(symbol) if symbol.type == "method" else ())):
            yield self.comments(documented)
        yield from (text.body for text in self.written.devoted_to(symbol))
