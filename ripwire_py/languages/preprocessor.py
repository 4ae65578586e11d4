"""Conditional compilation in C, C++ and C#, hidden from grammars that cannot follow it."""

import re

COMMENT_OR_STRING = rb"""//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|"(?:[^"\\\n]|\\(?s:.))*+"?|'(?:[^'\\\n]|\\.){1,8}'"""
DIRECTIVE_REST = rb"(?:[^\\\n/]|/\*(?s:.*?)(?:\*/|\Z)|//[^\n]*|\\?(?s:(?<=\\).)|/)*+"

_TO_SPACES = bytes(byte if byte == 10 else 32 for byte in range(256))
_ANY_CONDITIONAL = re.compile(rb"#[ \t]*if")
_PIECE = re.compile(rb"^[ \t]*+#[ \t]*+(\w*)(" + DIRECTIVE_REST + rb")|" + COMMENT_OR_STRING, re.MULTILINE)
_NEVER = re.compile(rb"\s*(0|false)\s*($|/)")


def blank(content: bytes) -> bytes:
    return content.translate(_TO_SPACES)


class _Arm:
    """The code between two directives, as far as is needed to tell whether it can stand beside another arm."""

    def __init__(self, start: int, never: bool) -> None:
        self.start = self.end = start
        self.never = never
        self.open = 0
        self.ended = True
        self.has_block = False

    def read(self, code: bytes) -> None:
        if code := code.strip():
            self.open += code.count(b"{") + code.count(b"(") - code.count(b"}") - code.count(b")")
            self.ended = code.endswith((b";", b"}"))
            self.has_block = self.has_block or b"}" in code

    def take(self, inner: "_Arm") -> None:
        self.open += inner.open
        self.has_block = self.has_block or inner.has_block

    @property
    def whole(self) -> bool:
        return not self.open and (self.ended or self.has_block)


class _Flattener:
    def __init__(self, source: bytes) -> None:
        self.result = bytearray(source)
        self._groups = [[_Arm(0, False)]]
        done = 0
        for piece in _PIECE.finditer(source):
            self._groups[-1][-1].read(source[done : piece.start()])
            done = piece.end()
            if piece[1] and self._follow(piece):
                self._hide(*piece.span())

    def _follow(self, directive: re.Match[bytes]) -> bool:
        word = directive[1]
        arm = _Arm(directive.end(), bool(_NEVER.match(directive[2])))
        if word in (b"if", b"ifdef", b"ifndef"):
            self._groups.append([arm])
            return True
        if len(self._groups) == 1 or word not in (b"else", b"elif", b"elifdef", b"elifndef", b"endif"):
            return False
        self._groups[-1][-1].end = directive.start()
        if word == b"endif":
            self._close(self._groups.pop())
        else:
            self._groups[-1].append(arm)
        return True

    def _close(self, arms: list[_Arm]) -> None:
        live = [arm for arm in arms if not arm.never]
        kept = set(live if all(arm.whole for arm in live) else live[:1])
        for arm in arms:
            if arm in kept:
                self._groups[-1][-1].take(arm)
            else:
                self._hide(arm.start, arm.end)

    def _hide(self, start: int, end: int) -> None:
        self.result[start:end] = self.result[start:end].translate(_TO_SPACES)


def flatten(source: bytes) -> bytes:
    """The source without its `#if` lines, so that every arm is measured.

    Arms that are rival halves of one construct, such as two signatures for one body, leave only the first. `#if 0`
    leaves nothing.
    """
    return bytes(_Flattener(source).result) if _ANY_CONDITIONAL.search(source) else source
