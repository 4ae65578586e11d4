"""Small questions about syntax nodes that several languages ask."""

import re
from collections.abc import Collection

from tree_sitter import Node

from ripwire_py.languages.spec import CLASS_TYPES, FUNCTION_TYPES, Definition

_BRACKET = re.compile(r"[<(\[{]")


def text(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node is not None and node.text else ""


def field_text(node: Node, field: str) -> str:
    return text(node.child_by_field_name(field))


def compact(node: Node | None) -> str:
    """The node's text without any white space, so that formatting cannot change it."""
    return "".join(text(node).split())


def tight(written: str) -> str:
    """With no white space but one blank between words, as a type is shown."""
    return re.sub(r"(?<![\w]) | (?![\w@])", "", " ".join(written.split()))


def parts(node: Node | None) -> list[Node]:
    """The named children, without comments."""
    return [child for child in node.named_children if not child.is_extra] if node is not None else []


def child_of_type(node: Node, types: Collection[str]) -> Node | None:
    return next((child for child in node.children if child.type in types), None)


def in_class(enclosing: Definition | None) -> bool:
    return enclosing is not None and enclosing.type in CLASS_TYPES


def in_function(enclosing: Definition | None) -> bool:
    return enclosing is not None and enclosing.type in FUNCTION_TYPES


def parts_of_type(node: Node | None, *types: str) -> list[Node]:
    return [child for child in node.named_children if child.type in types] if node is not None else []


def field_parts(node: Node | None, field: str) -> list[Node]:
    return parts(node.child_by_field_name(field)) if node is not None else []


def bare(node: Node | None) -> str:
    """A type or an annotation without its arguments: `a.List` for `a.List<T>`."""
    return _BRACKET.split(compact(node), 1)[0]


def last_word(name: str) -> str:
    """`c` for `a.b.c`, `a::b::c` and the like."""
    return re.split(r"[.:\\]", name)[-1]


def if_type(node: Node | None, types: Collection[str]) -> Node | None:
    return node if node is not None and node.type in types else None


def callable_type(enclosing: Definition | None) -> str:
    return "method" if in_class(enclosing) else "function"


def in_interface(enclosing: Definition | None) -> bool:
    return enclosing is not None and enclosing.type == "interface"


def implementing(definition: Definition, enclosing: Definition | None) -> Definition:
    """Marks as an override each member of a block that exists to implement a type, and is no symbol itself."""
    implements = enclosing is not None and not enclosing.listed and enclosing.bases
    return definition._replace(decorators=(*definition.decorators, "override")) if implements else definition


def marked(decorators: tuple[str, ...], pattern: str) -> bool:
    return any(re.fullmatch(pattern, last_word(decorator)) for decorator in decorators)


def tried(handler: Node) -> Node | None:
    """The code that a `catch` guards: what comes first in its `try`, after any resources."""
    holder = handler.parent
    return holder and (holder.child_by_field_name("body") or next(iter(parts(holder)), None))
