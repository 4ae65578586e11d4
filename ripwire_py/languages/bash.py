"""Bash, and the POSIX shell that it extends."""

import re

from tree_sitter import Node

from ripwire_py.languages.bash_links import FAULTS, LINKS
from ripwire_py.languages.queries import field_text, text
from ripwire_py.languages.spec import Branch, Definition, Flow, Language, Parameter

_OUTER_JUMP = re.compile(rb"(break|continue)\s+[2-9]")
_POSITION = re.compile(r"\$\{?(?:([1-9]\d?(?=[}:#%/-])|[1-9])(:?-)?|[@*])")


def _function(node: Node, enclosing: Definition | None) -> Definition:
    """`lib::name` is one word to the shell, so it is the name."""
    name = field_text(node, "name")
    return Definition(name, "function", node, node, public=not name.startswith("_"))


def _parameters(definition: Definition) -> tuple[Parameter, ...]:
    """A shell function declares none, so they are the positions that its own code reads."""
    optional: dict[int, bool] = {}
    rest = False
    pending = list(definition.node.named_children)
    while pending:
        node = pending.pop()
        if node.type != "function_definition":
            pending += node.named_children
        read = _POSITION.match(text(node)) if node.type in ("simple_expansion", "expansion") else None
        if read and read[1]:
            optional[int(read[1])] = optional.get(int(read[1]), False) or bool(read[2])
        rest = rest or bool(read and not read[1])
    found = [Parameter(str(n), optional=optional.get(n, False)) for n in range(1, max(optional, default=0) + 1)]
    return (*found, Parameter("@", "rest", True)) if rest else tuple(found)


BASH = Language(
    name="bash",
    grammar=("tree_sitter_bash", "language"),
    definitions={"function_definition": _function},
    parameters=_parameters,
    lambdas=frozenset(),
    branches={
        "if_statement": Branch(Flow.IF, ("condition",)),
        "elif_clause": Branch(Flow.ELSE_IF, (0,)),
        "for_statement": Branch(Flow.LOOP, ("value",)),
        "c_style_for_statement": Branch(Flow.LOOP, ("initializer", "condition", "update")),
        "while_statement": Branch(Flow.LOOP, ("condition",)),
        "case_statement": Branch(Flow.SWITCH, ("value",)),
        "ternary_expression": Branch(Flow.TERNARY, ("condition",)),
    },
    else_clauses=frozenset({"else_clause"}),
    else_if=False,
    jumps={"command": "number"},
    is_jump=lambda node: bool(_OUTER_JUMP.match(node.text or b"")),
    logical=frozenset({"list", "binary_expression"}),
    parentheses=frozenset({"parenthesized_expression", "test_command", "redirected_statement"}),
    comments=frozenset({"comment"}),
    strings=frozenset({"string", "raw_string", "ansi_c_string", "heredoc_body"}),
    calls={"command": ("name", "argument")},
    links=LINKS,
    faults=FAULTS,
    test_files=r"^test[_-]|[_.-](tests?|spec)\.(ba)?sh$",
    generated_files=r"^ltmain\.sh$",
)
