"""How long `gaps` takes on a vault without the model, and how that grows with the number of notes.

    python -m bench.gaps [--notes 1000 10000] [--words 250] [--like VAULT]

The notes are generated: front matter, headings, paragraphs, a list, and 2 to 14 links, of which a few notes get most.
With --like they are copies of a real vault's. Each run is a new process: first with an empty cache, then again.
"""

import argparse
import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench.notes import cpu


def generated(count, words):
    chance = random.Random(0)
    vocabulary = ["".join(chance.choices("etaoinshrdlu", k=chance.randint(2, 9))) for _ in range(5000)]
    popularity = list(itertools.accumulate(1 / rank for rank in range(1, count + 1)))

    def block(targets, length):
        links = [f"[[Note {n}]]" if n % 4 else f"[text](../f{n % 50}/Note%20{n}.md)" for n in targets]
        parts = [*chance.choices(vocabulary, k=length), *links]
        chance.shuffle(parts)
        return " ".join(parts)

    for number in range(count):
        targets = chance.choices(range(count), cum_weights=popularity, k=chance.randint(2, 14))
        length = chance.randint(words // 5, words * 9 // 5) // 4
        a, b, c = (block(targets[n::4], length) for n in range(3))
        items = "".join(f"- {block(targets[3::4][n::3], length // 3)}\n" for n in range(3))
        front = f"---\ntags: [{'decision' if number % 100 == 0 else 'log'}]\n---\n"
        yield f"f{number % 50}/Note {number}.md", f"{front}# Note {number}\n\n{a}\n\n{b}\n\n## More\n\n{items}\n{c}\n"


def copied(count, vault):
    notes = [(file.relative_to(vault), file.read_text()) for file in sorted(vault.rglob("*.md"))]
    copies = ((f"copy{n}/{path}", text) for n in itertools.count() for path, text in notes)
    return itertools.islice(copies, count)


def run(folder, cache):
    command = [sys.executable, "-m", "ripwire_py", "gaps", "-C", folder, "--no-semantic", "--format", "json"]
    wall, used = time.perf_counter(), cpu()
    done = subprocess.run(command, check=True, capture_output=True, env=os.environ | {"RIPWIRE_CACHE_DIR": cache})
    return json.loads(done.stdout)["read"], f"{time.perf_counter() - wall:.2f} s ({cpu() - used:.2f} s of CPU)"


def measure(notes):
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as cache:
        size = 0
        for name, text in notes:
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            size += Path(folder, name).write_text(text)
        (read, cold), (_, warm) = run(folder, cache), run(folder, cache)
    return f"{read['notes']} notes, {read['links']} links, {size / 1e6:.1f} MB: cold {cold}, warm {warm}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--notes", type=int, nargs="+", default=[1000, 10_000])
    parser.add_argument("--words", type=int, default=250)
    parser.add_argument("--like", type=Path, metavar="VAULT")
    options = parser.parse_args()
    for count in options.notes:
        print(measure(copied(count, options.like) if options.like else generated(count, options.words)))


if __name__ == "__main__":
    main()
