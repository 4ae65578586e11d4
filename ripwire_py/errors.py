"""The one error that users are meant to see."""

from collections.abc import Iterable


class RipwireError(Exception):
    """The job could not be done. The message names the cause and the cure."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or all of them when none is near."""
    import difflib

    known = sorted(choices)
    near = difflib.get_close_matches(word, known, n=1)
    return f"Did you mean '{near[0]}'?" if near else f"Choose from: {', '.join(known)}."
