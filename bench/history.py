"""What the history index costs on one checkout: to build, and in a warm and a cold `check`.

python -m bench.history CHECKOUT FILE OLD NEW

The checkout is cloned, not touched. In the clone, the first OLD in FILE becomes NEW: that is the edit to check.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

OFF = '[levels]\nmissing-companion = "off"\n'
ON = '[levels]\nmissing-companion = "warn"\n'


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.wall:7.3f} s wall {self.cpu:7.3f} s CPU {self.megabytes:5.0f} MB"


def run(clone: Path, cache: Path, *words: str) -> Cost:
    """CPU time includes git's; memory is that of the largest process."""
    start = time.perf_counter()
    command = [sys.executable, "-P", "-m", "ripwire_py", "-C", str(clone), *words]
    process = subprocess.Popen(command, env=os.environ | {"RIPWIRE_CACHE_DIR": str(cache)}, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 2):
        sys.exit(f"ripwire {' '.join(words)} failed")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def copy(checkout: Path, clone: Path) -> None:
    """Files whose contents the checkout lacks are left out."""
    subprocess.run(["git", "clone", "-q", "--shared", "--no-checkout", str(checkout), str(clone)], check=True)
    git = ["git", "-C", str(clone)]
    subprocess.run([*git, "read-tree", "HEAD"], check=True)
    subprocess.run([*git, "checkout-index", "-a"], stderr=subprocess.DEVNULL)
    missing = subprocess.run([*git, "ls-files", "-dz"], capture_output=True, check=True).stdout
    subprocess.run([*git, "update-index", "-z", "--skip-worktree", "--stdin"], input=missing, check=True)
    time.sleep(1)  # Git rereads every file that is as new as its index.
    subprocess.run([*git, "status"], stdout=subprocess.DEVNULL, check=True)


def measure(clone: Path, cache: Path, runs: int) -> None:
    def check(settings: str) -> Cost:
        (clone / "ripwire.toml").write_text(settings)
        return run(clone, cache, "check", "--base", "HEAD")

    print(f"reindex                      {run(clone, cache, 'reindex')}")
    shutil.rmtree(cache)
    print(f"cold check, without history  {check(OFF)}")
    print(f"first check with history     {check(ON)}")
    pairs = [(check(OFF), check(ON)) for _ in range(runs)]
    off, on = (Cost(*map(statistics.median, zip(*costs, strict=True))) for costs in zip(*pairs, strict=True))
    print(f"warm check, without history  {off}\nwarm check, with history     {on}")
    print(f"slower by {on.wall / off.wall - 1:.1%} wall, {on.cpu / off.cpu - 1:.1%} CPU (medians of {runs})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("checkout", "file", "old", "new"):
        parser.add_argument(name)
    parser.add_argument("--runs", type=int, default=11)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        clone = Path(folder, "clone")
        copy(Path(arguments.checkout), clone)
        content, old = (clone / arguments.file).read_bytes(), arguments.old.encode()
        if old not in content:
            sys.exit(f"{arguments.file} does not hold {arguments.old!r}")
        (clone / arguments.file).write_bytes(content.replace(old, arguments.new.encode(), 1))
        measure(clone, Path(folder, "cache"), arguments.runs)


if __name__ == "__main__":
    main()
