"""The ratchet: a finding is suppressed only while a row covers it at its present size."""

import os
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from ripwire_py.findings.catalog import kinds
from ripwire_py.findings.finding import Finding
from ripwire_py.git import history
from ripwire_py.identity import keys
from ripwire_py.identity.change import Change, change_between
from ripwire_py.identity.healing import Healed
from ripwire_py.identity.trail import holds
from ripwire_py.index.ids import path_of
from ripwire_py.index.project import Project
from ripwire_py.ledger.finder import RowFinder, name_of
from ripwire_py.ledger.placement import Placement, Placer
from ripwire_py.ledger.row import Row, today


class Verdict(NamedTuple):
    finding: Finding
    """With its level and message as the rows about it leave them."""
    placements: tuple[Placement, ...] = ()
    """The rows about it, whether or not they hold."""
    covered_by: Placement | None = None


class Ratchet:
    """Judges the findings of one change. Only the rows that could bear on it are healed."""

    def __init__(self, project: Project, change: Change, rows: RowFinder) -> None:
        self.placer = Placer(project, change.after, change.before)
        self._project = project
        self._change = change
        self._today = today()
        self._changed = frozenset(change.paths)
        self._rows = rows
        self._placed: dict[int, Placement] = {}
        self._by_key: dict[str, list[Row]] = defaultdict(list)
        for row in rows.keyed:
            self._by_key[row.key].append(row)
        self._by_file: dict[str, dict[str, list[Row]]] = {}

    def touched(self) -> list[Placement]:
        """The rows about something that a changed file holds or held."""
        sides = (self._change.before, self._change.after)

        def held(target: str) -> bool:
            return path_of(target) in self._changed and any(holds(side, target) for side in sides)

        return [self._place(row) for row in self._rows.in_files(self._changed) if any(map(held, row.targets))]

    def _naming(self, target: str) -> list[Row]:
        path = path_of(target)
        if path not in self._by_file:
            table = self._by_file[path] = defaultdict(list)
            for row in self._rows.in_files([path]):
                for named in row.targets:
                    table[named].append(row)
        return self._by_file[path].get(target, [])

    def judge(self, finding: Finding) -> Verdict:
        # A row of its own is what was accepted here last, so no row from elsewhere may raise that.
        about = self._about(finding, self._direct(finding))
        about = about or self._about(finding, map(self._place, self._suspects(finding)))
        about.sort(key=lambda placement: -placement.row.magnitude)
        cover = next((placement for placement in about if self._covers(placement, finding)), None)
        return Verdict(finding if cover else self._explain(finding, about), tuple(about), cover)

    def _place(self, row: Row) -> Placement:
        if row.line not in self._placed:
            self._placed[row.line] = self.placer.place(row, self._changed if len(row.targets) == 1 else None)
        return self._placed[row.line]

    def _direct(self, finding: Finding) -> Iterable[Placement]:
        """The rows that name the finding as it is."""
        here = tuple(Healed("here", target) for target in finding.targets)
        yield from (Placement(row, here) for row in self._by_key.get(finding.key, ()))
        for row in self._naming(finding.targets[0]):
            removed = row.targets == finding.targets and not holds(self._change.after, finding.targets[0])
            yield Placement(row, here) if removed and row.key == finding.key else self._place(row)

    def _about(self, finding: Finding, placements: Iterable[Placement]) -> list[Placement]:
        in_any_order = kinds()[finding.kind].covers_subsets

        def fits(placement: Placement) -> bool:
            if in_any_order or not placement.row.targets:
                return set(finding.targets) <= set(placement.ids)
            return finding.targets == placement.ids

        return [placement for placement in placements if placement.row.kind == finding.ledger_kind and fits(placement)]

    def _suspects(self, finding: Finding) -> list[Row]:
        """The rows that healing might lead here, by signs that are cheap to read."""
        if not (self._rows.files or self._rows.keyed):
            return []
        kind = finding.ledger_kind
        versions = ((self._change.after, finding.subject), (self._change.before, finding.predecessor))
        signs = {*(keys.cid(side, symbol) for side, symbol in versions if symbol), *map(name_of, finding.targets)}
        keyed = [row for row in self._rows.keyed if row.kind == kind]
        earlier = self._earlier_keys(finding) if keyed else set()
        keyed = [row for row in keyed if row.cid in signs or row.key in earlier]
        rows = (*self._rows.signed(kind, signs), *self._lost.get(kind, ()), *keyed)
        return list({row.line: row for row in rows}.values())

    @cached_property
    def _lost(self) -> dict[str, list[Row]]:
        """By kind, the rows that are plainly not where they say. No file that did not change is opened to find out."""
        project, now = self._project, self._change.after
        checked_out = now.commit == project.repository.head
        unchanged = (path for path in self._rows.files if path not in self._changed)
        doubtful = (path for path in unchanged if not (checked_out and os.path.lexists(f"{project.root}/{path}")))
        suspects = self._changed.union(path for path in doubtful if not now.exists(path))
        found = defaultdict(list)
        for row in self._rows.in_files(suspects):
            if any(path_of(target) in suspects and not holds(now, target) for target in row.targets):
                found[row.kind].append(row)
        return found

    def _earlier_keys(self, finding: Finding) -> set[str]:
        symbols = [symbol for symbol in (finding.subject, finding.predecessor) if symbol]
        symbols += [symbol._replace(path=path) for symbol in symbols[:1] for path in self._earlier_paths(symbol.path)]
        return {key for symbol in symbols for key in (keys.key(symbol), *keys.older_keys(symbol))}

    def _earlier_paths(self, path: str) -> set[str]:
        project, now = self._project, self._change.after
        if now.commit is None:
            return set()
        uncommitted = change_between(project.at(now.commit), now).renames
        path = next((old for old, new in uncommitted.items() if new == path), path)
        committed = history.earlier_paths(project.repository, now.commit, project.prefix + path)
        return {path, *(earlier.removeprefix(project.prefix) for earlier in committed)}

    def _valid(self, row: Row, finding: Finding) -> bool:
        return not row.expired(self._today) and row.in_scope(map(path_of, finding.targets))

    def _covers(self, placement: Placement, finding: Finding) -> bool:
        row = placement.row
        if not self._valid(row, finding) or _is_another_break(row, finding):
            return False
        if finding.now <= row.magnitude:
            return True
        # Another scoring may give the same code another number, so such a row holds for the code that it saw.
        scored = finding.subject if kinds()[finding.kind].step and not row.ours else None
        return scored is not None and keys.cid(self._change.after, scored) == row.cid

    def _explain(self, finding: Finding, about: list[Placement]) -> Finding:
        rows = [placement.row for placement in about] or self._left_behind(finding)
        if not rows:
            return finding
        row = next((row for row in rows if self._valid(row, finding)), rows[0])
        outgrown = finding.now > row.magnitude
        if row.expired(self._today):
            why = f"its ack expired on {row.until}"
        elif not self._valid(row, finding):
            why = f"its ack holds only inside {', '.join(row.scopes)}"
        elif outgrown:
            why = f"it outgrew its ack at {row.magnitude}"
        elif _is_another_break(row, finding):
            why = "its ack was for another change"
        else:
            why = f"the ack of {row.targets[0]} does not follow a move that is edited or ambiguous"
        level = "gate" if finding.minor and outgrown else finding.level
        return finding._replace(message=f"{finding.message}; {why}", level=level, acked_at=row.magnitude)

    def _left_behind(self, finding: Finding) -> list[Row]:
        """A moved and edited symbol does not inherit its ack, but neither does the move hide that it outgrew it."""
        old = finding.predecessor
        rows = self._naming(old.id) if old and old.id != finding.symbol and not finding.members else []
        return sorted((row for row in rows if row.kind == finding.ledger_kind), key=lambda row: -row.magnitude)


def _is_another_break(row: Row, finding: Finding) -> bool:
    return row.tokens.get("sig", finding.signature) != finding.signature
