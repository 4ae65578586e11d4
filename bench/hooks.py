"""How long the prompt and read hooks take as whole processes, without the model, on Django with rules and notes."""

import argparse
import itertools
import json
import os
import time
from pathlib import Path

from bench.scratch import clone, git
from bench.speed import RIPWIRE, median, run, show

NOTED = "django/db/models/query.py"
_sessions = itertools.count()


def hook(folder, **fields):
    event = {"session_id": f"s{next(_sessions)}", "cwd": str(folder), **fields}
    return run([*RIPWIRE, "hook"], folder, expected=0, stdin=json.dumps(event).encode())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("django", help="a git repository of Django 5.2")
    parser.add_argument("rules", type=Path, help="a folder of rules to import")
    args = parser.parse_args()
    os.environ["RIPWIRE_MODEL_DIR"] = os.path.join(os.devnull, "none")
    with clone(args.django) as folder:
        run([*RIPWIRE, "rule", "import", args.rules.resolve()], folder, expected=0)
        run([*RIPWIRE, "note", "add", f"{NOTED}::QuerySet::bulk_create", "Worth knowing."], folder, expected=0)
        git(folder, "add", "-A")
        git(folder, "commit", "-qm", "rules and a note")
        time.sleep(3)  # Rule files are read again for as long as they are too new for their time stamps to be trusted.
        read = {"hook_event_name": "PostToolUse", "tool_name": "Read"}
        events = {
            "a prompt": {"hook_event_name": "UserPromptSubmit", "prompt": "build the SQL query from the user's input"},
            "a read of a file with a note": read | {"tool_input": {"file_path": NOTED}},
            "a read of a file without": read | {"tool_input": {"file_path": "django/db/models/base.py"}},
            "before an edit": {
                "hook_event_name": "PreToolUse",
                "tool_name": "Edit",
                "tool_input": {"file_path": NOTED},
            },
        }
        for name, fields in events.items():
            hook(folder, **fields)
            show(name, median(15, lambda fields=fields: hook(folder, **fields)))


if __name__ == "__main__":
    main()
