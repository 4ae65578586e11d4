"""`ripwire hook`. Exit 2 would erase a prompt or deny a tool, so whatever goes wrong here, the exit code is 0."""

import importlib
import json
import os
import sys
from contextlib import suppress
from typing import Any

_HANDLERS = {
    "SessionStart": ("briefing", "at_start"),
    "UserPromptSubmit": ("briefing", "on_prompt"),
    "SessionEnd": ("briefing", "at_end"),
    "PreToolUse": ("guard", "before_tool"),
    "PostToolUse": ("review", "after_tool"),
    "Stop": ("review", "at_stop"),
    "SubagentStop": ("review", "at_stop"),
}


def run_hook() -> int:
    try:
        answer = _answer(json.loads(sys.stdin.buffer.read()))
    except Exception as error:
        # It blocks nobody, but the user is told: silence would look like a pass.
        answer = {"systemMessage": f"ripwire hook did not run: {str(error)[:2000] or repr(error)}"}
    if answer:
        print(json.dumps(answer))
    return 0


def _answer(fields: dict[str, Any]) -> dict[str, Any]:
    from ripwire_py.git.repository import NotARepositoryError
    from ripwire_py.hooks.event import Event

    event = Event(fields)
    if event.name not in _HANDLERS:
        return {}
    # The commands that an answer names are run from the agent's folder.
    with suppress(OSError):
        os.chdir(event.text("cwd"))
        event = Event(fields | {"cwd": os.getcwd()})
    try:
        project = event.project()
    except NotARepositoryError:
        return {}
    reads = event.tool == "Read"
    module, function = ("briefing", "on_read") if reads else _HANDLERS[event.name]
    answer: dict[str, Any] = getattr(importlib.import_module(f"ripwire_py.hooks.{module}"), function)(project, event)
    return answer
