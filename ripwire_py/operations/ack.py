"""`ack`: accept findings at their present size, with a reason."""

from collections.abc import Iterable
from typing import NamedTuple

from ripwire_py.errors import RipwireError
from ripwire_py.findings.catalog import kinds
from ripwire_py.findings.finding import Finding
from ripwire_py.identity import keys
from ripwire_py.identity.selectors import select
from ripwire_py.index.ids import path_of
from ripwire_py.index.paths import is_under
from ripwire_py.index.project import Project
from ripwire_py.ledger.file import Ledger, update_ledger
from ripwire_py.ledger.placement import Placement
from ripwire_py.ledger.ratchet import Verdict
from ripwire_py.ledger.row import SCORING_VERSION, Row, in_scopes, is_date, join, today, with_prior
from ripwire_py.operations.check import CheckRequest, Report, check
from ripwire_py.storage.files import one_line


class AckRequest(NamedTuple):
    reason: str
    selectors: tuple[str, ...] = ()
    all: bool = False
    """Accept every finding that gates. So does `check.kinds` alone, for those kinds."""
    scopes: tuple[str, ...] = ()
    until: str = ""
    check: CheckRequest = CheckRequest()


class Accepted(NamedTuple):
    report: Report
    rows: list[Row]


def ack(project: Project, request: AckRequest) -> Accepted:
    request = validated(project, request)
    if not (request.selectors or request.all or request.check.kinds):
        raise RipwireError("say what to accept: a symbol or path from `ripwire check`, or --all for all that gate.")
    report = check(project, request.check)
    chosen = [verdict for selector in request.selectors for verdict in _selected(report, selector)]
    scopes = [*request.scopes, *(report.change.paths if "diff" in request.scopes else ())]
    if outside := [verdict.finding.symbol for verdict in chosen if not _in_scope(verdict.finding, scopes)]:
        raise RipwireError(f"{outside[0]} is outside --scope, so nothing was accepted. Widen or drop --scope.")
    if request.all or not request.selectors:
        gating = (v for v in report.verdicts if not v.covered_by and v.finding.level == "gate")
        chosen += [verdict for verdict in gating if _in_scope(verdict.finding, scopes)]
    return accept(report, chosen, request)


def validated(project: Project, request: AckRequest) -> AckRequest:
    """The request with its reason and scopes as they are stored."""
    if not request.reason.strip():
        raise RipwireError('an ack needs a reason. Add -m "why this size is right".')
    if request.until and not is_date(request.until):
        raise RipwireError(f"--until '{request.until}' is not a date. Write the last valid day as YYYY-MM-DD.")
    if request.until and request.until < today():
        raise RipwireError(f"--until {request.until} is past, so the ack would never hold. Give {today()} or later.")
    scopes = (scope for listing in request.scopes for scope in listing.split(",") if scope)
    stored = (s if s == "diff" or set(s) & set("*?") else project.relative(s, root_first=True) or "." for s in scopes)
    return request._replace(reason=one_line(request.reason, "reason"), scopes=tuple(stored))


def _in_scope(finding: Finding, scopes: list[str]) -> bool:
    return not scopes or in_scopes(scopes, map(path_of, finding.targets))


def _selected(report: Report, selector: str) -> list[Verdict]:
    """A symbol selects its findings, accepted or not; a path selects the open findings under it."""
    found = [verdict for verdict in report.verdicts if "::" in selector and selector in verdict.finding.targets]
    if not found:
        meant = select(report.project, report.change.after, selector)
        if isinstance(meant, str):
            under = [v for v in report.verdicts if any(is_under(path_of(t), meant) for t in v.finding.targets)]
            found = [verdict for verdict in under if not verdict.covered_by] or under
        else:
            found = [verdict for verdict in report.verdicts if meant.id in verdict.finding.targets]
    if not found:
        kind = " or ".join(report.request.kinds)
        raise RipwireError(
            f"'{selector}' has no {kind}{kind and ' '}finding against {report.base.ref}, so nothing was accepted. "
            "`ripwire check` lists the findings; `ripwire init --adopt` accepts older debt."
        )
    return found if report.request.kinds else _gravest(report, found)


def _gravest(report: Report, verdicts: list[Verdict]) -> list[Verdict]:
    """One reason seldom fits both a function's size and its being unused, so advice waits for `--kind` or its turn."""

    def gravity(verdict: Verdict) -> int:
        finding = verdict.finding
        level = kinds()[finding.kind].level_at(report.project.settings.gate.limits_at(finding.path))
        return 0 if "gate" in (level, finding.level) else 1 if finding.level == "warn" else 2

    gravest = min(map(gravity, verdicts))
    return [verdict for verdict in verdicts if gravity(verdict) == gravest]


def accept(report: Report, verdicts: Iterable[Verdict], request: AckRequest) -> Accepted:
    """Write a row for each finding, in place of the rows that were about it. The request is a validated one."""
    chosen = {(v.finding.ledger_kind, v.finding.targets): v for v in verdicts}.values()
    written: list[Row] = []

    def edit(ledger: Ledger) -> list[Row]:
        rows: dict[object, list[Row]] = {}
        for row in ledger.rows:
            rows.setdefault(row.identity, []).append(row)
        clones = {old.targets[0]: old for old in ledger.rows if len(old.targets) > 1}
        for verdict in chosen:
            row = _row(report, verdict.finding, request)
            superseded = {row.identity, *(p.row.identity for p in verdict.placements if _only_about(report, p, row))}
            superseded |= _smaller_clones(row, clones)
            olds = [old for identity in superseded for old in rows.pop(identity, ())]
            written.append(_succeeding(row, max(olds, key=lambda old: old.magnitude)) if olds else row)
        return [*(row for group in rows.values() for row in group), *written]

    if chosen:
        update_ledger(report.project, edit)
    return Accepted(report, written)


def _row(report: Report, finding: Finding, request: AckRequest) -> Row:
    subject = finding.subject if not finding.members and report.change.after.symbol(finding.symbol) else None
    tokens = {
        "cid": keys.cid(report.change.after, subject) if subject else "",
        "cids": keys.member_cids(report.change.after, finding.members) if kinds()[finding.kind].covers_subsets else "",
        "sig": finding.signature,
        "by": join(request.scopes),
        "sym": join(finding.targets),
        "m": SCORING_VERSION,
        "until": request.until,
    }
    magnitude = finding.now + kinds()[finding.kind].grace
    return Row(finding.ledger_kind, finding.key, magnitude, {}, request.reason).changed(tokens)


def _only_about(report: Report, placement: Placement, row: Row) -> bool:
    """An old row that also covers other definitions or copies stays for their sake."""
    if not set(placement.ids) <= set(row.targets):
        return False
    others = report.change.after.facts(path_of(row.targets[0])).symbols.values() if not placement.row.targets else ()
    return sum(keys.key(symbol) == placement.row.key for symbol in others) <= 1


def _smaller_clones(row: Row, by_first_member: dict[str, Row]) -> set[tuple[str, str, tuple[str, ...]]]:
    """The row of a clone that gained a copy makes way for the new one."""
    members = set(row.targets) if kinds()[row.base_kind].covers_subsets else set()
    olds = filter(None, map(by_first_member.get, members))
    return {old.identity for old in olds if old.kind == row.kind and members.issuperset(old.targets)}


def _succeeding(row: Row, old: Row) -> Row:
    """The new row keeps the old one's place, unknown tokens, reason as the prior one, and scope if that still fits."""
    measured = dict.fromkeys(("cid", "now", "was", "prov", "facet", "p", "until"), "")
    scope = {} if old.in_scope(map(path_of, row.targets)) else {"by": ""}
    reason = with_prior(row.reason, old.reason)
    return old.changed({**measured, **scope, **row.tokens}, key=row.key, magnitude=row.magnitude, reason=reason)
