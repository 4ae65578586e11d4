"""Choosing the base under the pre-commit framework, which runs one hook for commits, pushes and CI."""

import os

from ripwire_py.git.base import BaseChoice
from ripwire_py.git.repository import Repository


def framework_choice(repository: Repository) -> BaseChoice:
    old, new = (os.environ.get(f"PRE_COMMIT_{end}_REF") for end in ("FROM", "TO"))
    if old and new:
        commits = list(filter(None, map(repository.commit, (old, new))))
        fork = repository.git.ask("merge-base", *commits) if len(commits) == 2 else None
        return BaseChoice(range=f"{fork or old}..{new}")
    # Git names the index to the hooks of a commit, even of an empty one.
    committing = "GIT_INDEX_FILE" in os.environ
    in_ci = os.environ.get("CI", "").lower() not in ("", "0", "false")
    return BaseChoice(staged=committing or (bool(repository.status.staged) and not in_ci))
