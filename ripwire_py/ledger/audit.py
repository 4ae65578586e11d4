"""How each row stands against the present tree."""

from typing import NamedTuple

from ripwire_py.findings.catalog import kinds
from ripwire_py.findings.kind import Reading
from ripwire_py.identity import keys
from ripwire_py.index.ids import path_of, qualname_of
from ripwire_py.index.project import Project
from ripwire_py.ledger.placement import Placement, Placer
from ripwire_py.ledger.row import Row, today

STALE = ("expired", "target-gone", "finding-gone")


class Standing(NamedTuple):
    placement: Placement
    status: str
    """`live`, `headroom`, `moved`, `expired`, `target-gone`, `finding-gone`, `foreign-scope` or `unchecked`."""
    now: int | None = None
    detail: str = ""
    lower_to: int | None = None

    @property
    def row(self) -> Row:
        return self.placement.row

    @property
    def symbol(self) -> str:
        return " | ".join(self.placement.ids or self.row.targets)


def assess(project: Project, placer: Placer, placement: Placement) -> Standing:
    row, ids = placement.row, placement.ids
    kind = kinds().get(row.base_kind)
    if row.expired(today()):
        return Standing(placement, "expired", detail=f"its last day was {row.until}")
    if kind is None or placement.doubt:
        return Standing(placement, "unchecked", detail=placement.doubt if kind else "its kind is unknown here")
    if len(ids) < (2 if kind.covers_subsets else max(1, len(row.targets))):
        return Standing(placement, "target-gone", detail=next((p.why for p in placement.places if p.why), ""))
    if obstacle := next(filter(None, (placer.healer.obstacle(path_of(t)) for t in ids if qualname_of(t))), ""):
        return _unmeasured(placement, obstacle)
    reading = kind.read(kind, project, placer.now, ids) if kind.read else None
    if reading is None:
        return _unmeasured(placement, "this kind is not measured on its target" if kind.read else "")
    return _measured(placement, reading, lapses=bool(kind.grace), foreign=_foreign_and_unchanged(placer, placement))


def _unmeasured(placement: Placement, why: str) -> Standing:
    """Without a `why`, the kind is about a change and has no size in one tree: its row lives while its target does."""
    status = "unchecked" if why else "live"
    return Standing(placement, "moved" if placement.route else status, detail=why)


def _foreign_and_unchanged(placer: Placer, placement: Placement) -> bool:
    """Other rules gave this very code its magnitude, and the tool that has those rules may still need it."""
    symbols = filter(None, map(placer.now.symbol, placement.ids)) if not placement.row.ours else ()
    return any(keys.cid(placer.now, symbol) == placement.row.cid for symbol in symbols)


def _measured(placement: Placement, reading: Reading, *, lapses: bool, foreign: bool) -> Standing:
    row, now = placement.row, reading.now
    if not reading.holds and not foreign:
        return Standing(placement, "finding-gone", now)
    if lapses and now > row.magnitude:
        return Standing(placement, "expired", now, "it has lapsed")
    lower_to = now if not (lapses or foreign) and 0 < now < row.magnitude else None
    if not row.in_scope(map(path_of, placement.ids)):
        return Standing(placement, "foreign-scope", now, f"it holds only inside {', '.join(row.scopes)}", lower_to)
    detail = "the code has outgrown it" if now > row.magnitude and not foreign else ""
    status = "moved" if placement.route else "live" if lower_to is None else "headroom"
    return Standing(placement, status, now, detail, lower_to)
