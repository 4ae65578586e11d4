"""Choosing what a change is compared with."""

import json
import os
import shlex
from pathlib import Path
from typing import NamedTuple

from ripwire_py.errors import RipwireError
from ripwire_py.git.repository import Repository

_DEFAULT_NAMES = ("main", "master", "trunk")
_PULL_REQUEST_TARGETS = (
    "GITHUB_BASE_REF",
    "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
    "BITBUCKET_PR_DESTINATION_BRANCH",
    "BUILDKITE_PULL_REQUEST_BASE_BRANCH",
    "SYSTEM_PULLREQUEST_TARGETBRANCH",
    "CHANGE_TARGET",
)


class BaseChoice(NamedTuple):
    """What the user asked for. With nothing set, the base is chosen by the situation."""

    ref: str | None = None
    staged: bool = False
    range: str | None = None


class Base(NamedTuple):
    ref: str
    commit: str | None
    """None for the empty base."""
    why: str = ""
    tip: str | None = None
    """The commit under test, when that is not the work tree or the index."""
    staged: bool = False
    incoming: tuple[str, ...] = ()
    """Landed commits that a merge in progress brings in: what they hold is not this change's doing."""


def choose_base(repository: Repository, choice: BaseChoice, configured: str | None = None) -> Base:
    if (choice.ref is not None) + choice.staged + (choice.range is not None) > 1:
        raise RipwireError("--base, --staged and --range each choose the base. Give only one of them.")
    if choice.range is not None:
        return _range(repository, choice.range)
    if choice.ref is not None:
        return _merge_base(repository, choice.ref)
    if choice.staged or repository.head is None:
        return _head(repository)._replace(staged=choice.staged)
    if configured:
        return _merge_base(repository, configured, "configured merge-base")
    return _in_ci(repository) or _on_branch(repository)


def _head(repository: Repository) -> Base:
    if repository.head is None:
        return Base("empty", None, "no commit yet")
    return Base("HEAD", repository.head, incoming=_landed_merge_heads(repository))


def _landed_merge_heads(repository: Repository) -> tuple[str, ...]:
    tips = _default_branch(repository) if repository.merge_heads else []
    return tuple(head for head in repository.merge_heads if any(repository.is_ancestor(head, tip) for tip in tips))


def _resolve(repository: Repository, ref: str) -> str:
    """As with `git switch`, the name of a branch that was never checked out means the remote one."""
    commit = repository.commit(ref) or (_names_branch(ref) and repository.commit(f"origin/{ref}"))
    if commit:
        return commit
    branch = ref.removeprefix("origin/")
    refspec = f" {shlex.quote(f'+{branch}:refs/remotes/origin/{branch}')}" if _names_branch(branch) else ""
    if repository.shallow:
        raise RipwireError(
            f"'{ref}' is not in this shallow clone, so nothing was compared. "
            f"Run `git fetch --unshallow origin{refspec}`, or check out with full history."
        )
    raise RipwireError(f"unknown ref '{ref}'. Check its spelling, or fetch it with `git fetch origin{refspec}`.")


def _names_branch(ref: str) -> bool:
    return bool(ref.strip("0123456789abcdef")) and ref != "HEAD" and not set(ref) & set("~^@:")


def _merge_base(repository: Repository, ref: str, why: str = "merge-base") -> Base:
    if repository.head is None and ref == "HEAD":
        return _head(repository)
    if ref == repository.objects.empty_tree:
        return Base("empty", None)
    commit = _resolve(repository, ref)
    found = _fork_point(repository, commit)
    if found:
        incoming = _landed_merge_heads(repository) if found == repository.head else ()
        return Base(ref, found, why if found != commit else "", incoming=incoming)
    if repository.shallow:
        raise RipwireError(
            f"this shallow clone does not reach the merge-base of '{ref}' and HEAD, so nothing was compared. "
            "Run `git fetch --unshallow origin`, or check out with full history."
        )
    raise RipwireError(f"'{ref}' and HEAD share no history. Give another --base, or use --range {ref}..HEAD.")


def _fork_point(repository: Repository, other: str) -> str | None:
    return repository.head and repository.git.ask("merge-base", other, repository.head, *repository.merge_heads)


def _range(repository: Repository, text: str) -> Base:
    if "..." in text or not text.strip():
        raise RipwireError(f"--range '{text}' is not A..B or one commit. For a merge-base, use --base REF.")
    old, dots, new = text.partition("..")
    if not dots:
        tip = _resolve(repository, text)
        return _first_parent(repository, tip, text)._replace(tip=tip)
    return Base(old or "HEAD", _resolve(repository, old or "HEAD"), tip=_resolve(repository, new or "HEAD"))


def _first_parent(repository: Repository, commit: str, name: str) -> Base:
    if not repository.parents(commit):
        return Base("empty", None, "first commit")
    return Base(f"{name}^", _resolve(repository, f"{commit}^"), "first parent")


def _in_ci(repository: Repository) -> Base | None:
    flags = (os.environ.get(name, "").lower() for name in ("CI", "GITHUB_ACTIONS", "GITLAB_CI", "TF_BUILD"))
    if not repository.head or all(flag in ("", "0", "false") for flag in flags):
        return None
    target = next(filter(None, map(os.environ.get, _PULL_REQUEST_TARGETS)), "").removeprefix("refs/heads/")
    if target:
        spellings = (f"origin/{target}", os.environ.get("CI_MERGE_REQUEST_DIFF_BASE_SHA"), target)
        ref = next((ref for ref in spellings if ref and repository.commit(ref)), f"origin/{target}")
        return _merge_base(repository, ref, "pull request target")
    return _pushed_range(repository) or _first_parent(repository, repository.head, "HEAD")


def _pushed_range(repository: Repository) -> Base | None:
    before = os.environ.get("CI_COMMIT_BEFORE_SHA") or _github_before()
    if not before:
        return None
    if before.strip("0") and (repository.shallow or repository.commit(before)):
        return _merge_base(repository, before)._replace(ref=before[:12], why="before this push")
    # A new branch has no earlier tip and a forced push drops it: the push then holds the whole branch.
    base = _nearest_fork(repository, _default_branch(repository))
    return base if base and base.commit != repository.head else None


def _github_before() -> str:
    path = os.environ.get("GITHUB_EVENT_PATH")
    if not path:
        return ""
    try:
        event = json.loads(Path(path).read_bytes())
        return str(event.get("before") or event.get("merge_group", {}).get("base_sha") or "")
    except (OSError, ValueError, AttributeError) as error:
        raise RipwireError(f"cannot read the event in GITHUB_EVENT_PATH ({error}). Give --base or --range.") from None


def _on_branch(repository: Repository) -> Base:
    if repository.branch is None:
        return _head(repository)
    tips = _default_branch(repository)
    if not tips and repository.shallow:
        raise RipwireError(
            "this shallow clone lacks the default branch, so nothing was compared. "
            "Run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, or give --base HEAD."
        )
    others = [tip for tip in tips if tip != repository.branch]
    base = _nearest_fork(repository, others)
    if base is None and others and repository.shallow:
        return _merge_base(repository, others[0])
    return base or _head(repository)


def _nearest_fork(repository: Repository, tips: list[str]) -> Base | None:
    """The local and the remote default branch may differ; the later fork point holds less of other people's work."""
    nearest: Base | None = None
    for tip in tips:
        found = _fork_point(repository, tip)
        if found and (nearest is None or not repository.is_ancestor(found, str(nearest.commit))):
            nearest = Base(tip, found, "merge-base")
    return nearest


def _default_branch(repository: Repository) -> list[str]:
    """The remote and local refs of the default branch, as far as they exist."""
    patterns = [f"refs/{place}/{name}" for place in ("remotes/origin", "heads") for name in _DEFAULT_NAMES]
    listing = repository.git.run("for-each-ref", "--format=%(refname) %(symref)", "refs/remotes/origin/HEAD", *patterns)
    refs = {name: target for name, _, target in (line.partition(" ") for line in os.fsdecode(listing).splitlines())}
    announced = refs.get("refs/remotes/origin/HEAD", "").removeprefix("refs/remotes/origin/")
    if announced and announced not in _DEFAULT_NAMES:
        return [ref for ref in (f"origin/{announced}", announced) if repository.commit(ref)]
    for name in filter(None, (announced, *_DEFAULT_NAMES)):
        spellings = ((f"origin/{name}", f"refs/remotes/origin/{name}"), (name, f"refs/heads/{name}"))
        if found := [short for short, full in spellings if full in refs]:
            return found
    return []
