"""Where git looks for hooks."""

import os
from pathlib import Path

from ripwire_py.git.repository import Repository


def hooks_folder(repository: Repository) -> Path:
    """It follows `core.hooksPath`, and is shared by linked worktrees."""
    return repository.top / os.fsdecode(repository.git.run("rev-parse", "--git-path", "hooks")).removesuffix("\n")
