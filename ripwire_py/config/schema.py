"""Checking TOML values against the dataclass that describes them."""

import dataclasses
import types
from collections.abc import Mapping
from typing import Any, Literal, TypeVar, get_args, get_origin

from ripwire_py.errors import RipwireError, suggestion

T = TypeVar("T")

_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "a string"}


class SettingError(RipwireError):
    """A value that cannot be used. A dataclass may raise it from `__post_init__`."""


def build(schema: type[T], table: object, where: str = "") -> T:
    """An instance of the dataclass from a TOML table. Numbers may not be negative."""
    fields = {field.name: field.type for field in dataclasses.fields(schema)}  # type: ignore[arg-type]
    values = {}
    for key, value in _expect(table, dict, where, "a table").items():
        name = f"{where}.{key}" if where else key
        if key not in fields:
            raise SettingError(f"unknown key '{name}'. {suggestion(key, fields)}")
        values[key] = _convert(fields[key], value, name)
    return schema(**values)


def _convert(annotation: Any, value: object, name: str) -> object:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is types.UnionType:
        return _convert(arguments[0], value, name)
    if origin is Literal:
        if value not in arguments:
            raise SettingError(f"'{name}' cannot be {value!r}. {suggestion(str(value), arguments)}")
        return value
    if origin is tuple:
        return tuple(_convert(arguments[0], item, name) for item in _expect(value, list, name, "a list in [brackets]"))
    if origin is Mapping:
        table = _expect(value, dict, name, "a table")
        return {key: _convert(arguments[1], item, f"{name}.{key}") for key, item in table.items()}
    if isinstance(annotation, type) and dataclasses.is_dataclass(annotation):
        return build(annotation, value, name)
    return _scalar(annotation, value, name)


def _scalar(kind: type, value: object, name: str) -> object:
    if kind is float and type(value) is int:
        value = float(value)
    value = _expect(value, kind, name, _NAMES[kind])
    if isinstance(value, int | float) and not value >= 0:
        raise SettingError(f"'{name}' is {value}. Make it 0 or more.")
    return value


def _expect(value: object, kind: type, name: str, description: str) -> Any:
    if type(value) is not kind:
        raise SettingError(f"'{name}' is {value!r}. Make it {description}.")
    return value
