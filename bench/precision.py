"""Draw gating findings to judge, and score the verdicts.

    python -m bench.precision sample findings.jsonl [--size 100] [--at-least 10] [--seed 1] > sample.txt
    python -m bench.precision score bench/precision.tsv

`sample` reads what `bench.replay --out` wrote, and prints each drawn finding with its code. After the random draw it
tops up every kind to `--at-least` findings; those count for their kind's figure and not for the overall one.
`score` reads verdicts, a row for each finding: repository, commit, kind, id, draw, verdict (`yes` or `no`) and cause.
"""

import argparse
import csv
import difflib
import json
import random
from collections import Counter

from ripwire_py.git.base import BaseChoice
from ripwire_py.operations.check import compare
from ripwire_py.operations.project import open_project


def draw(findings, size, at_least, seed):
    gating = [finding for finding in findings if finding["level"] == "gate"]
    random.Random(seed).shuffle(gating)
    counts = Counter()
    for place, finding in enumerate(gating):
        if place < size or counts[finding["kind"]] < at_least:
            counts[finding["kind"]] += 1
            yield finding | {"draw": "random" if place < size else "top-up"}


def code_of(finding):
    """A copy against its original, an edited function against what it was, and anything else whole."""
    _, change = compare(open_project(finding["checkout"]), BaseChoice(range=finding["commit"]))
    symbol = change.after.symbol(finding["symbol"])
    if symbol is None:
        return []
    if finding["members"]:
        original = finding["evidence"][1]
        side, other = change.after, change.after.symbol(f"{original['path']}::{original['text'].partition('  ')[2]}")
    else:
        side, other = change.before, change.pairing.was(symbol)
    lines = change.after.text(symbol).decode(errors="replace").splitlines()
    if other is None:
        return lines
    earlier = side.text(other).decode(errors="replace").splitlines()
    return (
        list(difflib.unified_diff(earlier, lines, n=len(lines) if finding["members"] else 2, lineterm=""))[2:] or lines
    )


def sample(options):
    findings = [json.loads(line) for file in options.findings for line in file if line.strip()]
    for number, finding in enumerate(draw(findings, options.size, options.at_least, options.seed)):
        row = (finding["repository"], finding["commit"][:10], finding["kind"], finding["symbol"], finding["draw"])
        print(f"\n## {number}", *row, sep="\t")
        print(finding["message"], *(f"{e['path']}:{e['line']} {e['text']}" for e in finding["evidence"][:2]), sep="\n")
        print(*code_of(finding)[: options.lines], sep="\n")


def score(options):
    rows = list(csv.DictReader((line for line in options.labels if line[0] != "#"), delimiter="\t"))
    groups = {"overall": [row for row in rows if row["draw"] == "random"]}
    groups |= {kind: [row for row in rows if row["kind"] == kind] for kind in sorted({row["kind"] for row in rows})}
    for name, group in groups.items():
        causes = Counter(row["cause"] for row in group if row["verdict"] != "yes")
        wanted = len(group) - causes.total()
        print(f"{name:28}{wanted:4} of {len(group):3}{wanted / len(group):6.0%}  {dict(causes.most_common())}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)
    drawing, scoring = commands.add_parser("sample"), commands.add_parser("score")
    drawing.add_argument("findings", nargs="+", type=argparse.FileType())
    for name, default in (("--size", 100), ("--at-least", 10), ("--seed", 1), ("--lines", 120)):
        drawing.add_argument(name, type=int, default=default)
    drawing.set_defaults(run=sample)
    scoring.add_argument("labels", type=argparse.FileType())
    scoring.set_defaults(run=score)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
