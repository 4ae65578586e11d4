"""Small questions about syntax nodes that several languages ask."""

from collections.abc import Collection

from tree_sitter import Node

from ripwire_py.languages.spec import CLASS_TYPES, FUNCTION_TYPES, Definition


def text(node: Node | None) -> str:
    return node.text.decode(errors="replace") if node is not None and node.text else ""


def field_text(node: Node, field: str) -> str:
    return text(node.child_by_field_name(field))


def compact(node: Node | None) -> str:
    """The node's text without any white space, so that formatting cannot change it."""
    return "".join(text(node).split())


def parts(node: Node | None) -> list[Node]:
    """The named children, without comments."""
    return [child for child in node.named_children if not child.is_extra] if node is not None else []


def child_of_type(node: Node, types: Collection[str]) -> Node | None:
    return next((child for child in node.children if child.type in types), None)


def in_class(enclosing: Definition | None) -> bool:
    return enclosing is not None and enclosing.type in CLASS_TYPES


def in_function(enclosing: Definition | None) -> bool:
    return enclosing is not None and enclosing.type in FUNCTION_TYPES
