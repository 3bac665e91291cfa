"""Fill a dataclass from a TOML table, and name whatever does not fit."""

import difflib
import math
import types
from dataclasses import field, fields, is_dataclass
from typing import Any, Literal, TypeVar, get_args, get_origin

from diacritizer.errors import DiacritizerError

Settings = TypeVar("Settings")
_KINDS = {int: "a whole number", float: "a number", bool: "true or false", str: "a string in quotes"}


def at_least(minimum: float, default: float) -> Any:
    return field(default=default, metadata={"minimum": minimum})


def from_table(kind: type[Settings], table: Any, name: str = "") -> Settings:
    if not isinstance(table, dict):
        raise DiacritizerError(f"{name} must be a table, written [{name}].")
    prefix = f"{name}." if name else ""
    known = {one.name: one for one in fields(kind)}  # type: ignore[arg-type]
    values = {}
    for key, value in table.items():
        if key not in known:
            close = difflib.get_close_matches(key, known, n=1)
            advice = f"Did you mean {prefix}{close[0]}?" if close else f"Choose from {', '.join(known)}."
            raise DiacritizerError(f"There is no setting {prefix}{key}. {advice}")
        values[key] = _checked(known[key].type, value, prefix + key)
        minimum = known[key].metadata.get("minimum")
        if minimum is not None and not minimum <= value < math.inf:
            raise DiacritizerError(f"{prefix}{key} must be at least {minimum}, not {value}.")
    return kind(**values)


def _checked(kind: Any, value: Any, name: str) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is types.UnionType:
        return _checked(arguments[0], value, name)
    if isinstance(kind, type) and is_dataclass(kind):
        return from_table(kind, value, name)
    if origin is tuple:
        items = value if isinstance(value, list) else [value]
        if arguments[-1] is not ... and len(items) != len(arguments):
            raise DiacritizerError(f"{name} must be a list of {len(arguments)}, not {value!r}.")
        return tuple(_checked(arguments[0], item, name) for item in items)
    if origin is Literal:
        if value not in arguments:
            raise DiacritizerError(f"{name} must be one of {', '.join(arguments)}, not {value!r}.")
        return value
    if type(value) is not kind and (kind, type(value)) != (float, int):
        raise DiacritizerError(f"{name} must be {_KINDS[kind]}, not {value!r}.")
    return kind(value)
