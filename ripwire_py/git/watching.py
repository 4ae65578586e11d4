"""`git status` for a process that asks again and again.

Most of its time goes into listing folders, which git can remember, but only in an index that it may write. So it gets
a private copy, and the user's index is never locked or touched.
"""

import copy
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from ripwire_py.git.process import Git, GitError
from ripwire_py.git.repository import Repository, Status

_SETTINGS = (
    "core.untrackedCache=true",
    "status.showUntrackedFiles=all",
    "core.splitIndex=false",
    f"core.hooksPath={os.devnull}",
)


class _RememberingGit(Git):
    def __init__(self, folder: str, index_file: str) -> None:
        super().__init__(folder, index_file)
        self._env["GIT_OPTIONAL_LOCKS"] = "1"

    def start(self, *args: str) -> "subprocess.Popen[bytes]":
        return super().start(*(word for setting in _SETTINGS for word in ("-c", setting)), *args)


class Watch:
    """Of one work tree."""

    def __init__(self, repository: Repository) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="ripwire-")
        self._copied: object = None
        # This is how a user says that the times of folders cannot be trusted here.
        refused = repository.git.ask("config", "--type=bool-or-str", "core.untrackedCache") == "false"
        self._usable = not refused and "GIT_INDEX_FILE" not in os.environ

    def status(self, repository: Repository) -> Status:
        """What `repository.status` would be."""
        if not self._usable:
            return repository.status
        private = copy.copy(repository)
        try:
            private.git = _RememberingGit(str(repository.top), self._index_copy(repository.git_dir / "index"))
            return private.status
        except (OSError, GitError):
            self._copied = None
            return repository.status

    def _index_copy(self, index: Path) -> str:
        target = os.path.join(self._folder.name, "index")
        with index.open("rb") as stream:
            info = os.fstat(stream.fileno())
            stream.seek(-32, os.SEEK_END)
            version = info.st_ino, info.st_size, info.st_mtime_ns, stream.read()
            # Git takes a missing index for an empty one, and a cleaner of temporary files may have been here.
            if version != self._copied or not os.path.exists(target):
                stream.seek(0)
                with open(target, "wb") as private:
                    shutil.copyfileobj(stream, private)
                # Git distrusts the recorded times of files that are as new as the index, so the copy must be no newer.
                os.utime(target, ns=(info.st_atime_ns, info.st_mtime_ns))
                self._copied = version
        return target
