"""The one validation of what we load: fill a dataclass from TOML or JSON, and name whatever does not fit."""

import difflib
import math
import reprlib
import types
from dataclasses import MISSING, field, fields, is_dataclass
from typing import Any, Literal, TypeVar, get_args, get_origin

from diacritizer.errors import DiacritizerError

Record = TypeVar("Record")
_KINDS = {int: "a whole number", float: "a number", bool: "true or false", str: "a string in quotes"}
_LARGEST_NUMBER = 2**63 - 1


def at_least(minimum: float, default: float) -> Any:
    return between(minimum, math.inf, default)


def between(minimum: float, maximum: float, default: float) -> Any:
    return field(default=default, metadata={"range": (minimum, maximum)})


def share(default: float) -> Any:
    return between(0, 1, default)


def from_table(kind: type[Record], table: Any, name: str = "", stored: bool = False) -> Record:
    """Check a table against the fields of the dataclass `kind`, and return an instance.

    Args:
        name: the table's own dotted name, for messages.
        stored: the table comes from a file that we wrote. Unknown keys are then passed over, since a later
            version may have added them.

    Raises:
        DiacritizerError: naming the first key that is unknown, missing, of the wrong type or out of range.
    """
    _require_table(table, name)
    prefix = f"{name}." if name else ""
    known = {one.name: one for one in fields(kind)}  # type: ignore[arg-type]
    for key in [] if stored else [key for key in table if key not in known]:
        close = difflib.get_close_matches(key, known, n=1)
        advice = f"Did you mean {prefix}{close[0]}?" if close else f"Choose from {', '.join(known)}."
        raise DiacritizerError(f"There is no setting {prefix}{key}. {advice}")
    values = {}
    for key, one in known.items():
        if key in table:
            values[key] = _checked(one.type, table[key], prefix + key, stored)
            if "range" in one.metadata:
                _require_range(values[key], prefix + key, *one.metadata["range"])
        elif one.default is MISSING and one.default_factory is MISSING:
            raise DiacritizerError(f"{prefix}{key} is missing.")
    return kind(**values)


def _checked(kind: Any, value: Any, name: str, stored: bool) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is Any:
        return value
    if origin is types.UnionType:
        return None if value is None else _checked(arguments[0], value, name, stored)
    if isinstance(kind, type) and is_dataclass(kind):
        return from_table(kind, value, name, stored)
    if origin is dict:
        _require_table(value, name)
        return {key: _checked(arguments[1], item, f"{name}.{key}", stored) for key, item in value.items()}
    if origin is tuple:
        items = value if isinstance(value, list | tuple) else [value]
        if arguments[-1] is not ... and len(items) != len(arguments):
            raise _mismatch(name, f"a list of {len(arguments)}", value)
        return tuple(_checked(arguments[0], item, name, stored) for item in items)
    if origin is Literal:
        if not any(type(value) is type(choice) and value == choice for choice in arguments):
            raise _mismatch(name, f"one of {', '.join(map(str, arguments))}", value)
        return value
    if type(value) is not kind and (kind, type(value)) != (float, int):
        raise _mismatch(name, _KINDS[kind], value)
    if type(value) is int and abs(value) > _LARGEST_NUMBER:
        raise DiacritizerError(f"{name} is too large a number.")
    if kind is str and "\0" in value:
        raise DiacritizerError(f"{name} must not hold a zero character.")
    return kind(value)


def _require_table(value: Any, name: str) -> None:
    if not isinstance(value, dict):
        raise _mismatch(name or "The whole", "a table", value)


def _require_range(value: float, name: str, minimum: float, maximum: float) -> None:
    if not (minimum <= value <= maximum and math.isfinite(value)):
        raise _mismatch(name, f"at least {minimum}" + f" and at most {maximum:,}" * (maximum < math.inf), value)


def _mismatch(name: str, wanted: str, value: Any) -> DiacritizerError:
    return DiacritizerError(f"{name} must be {wanted}, not {reprlib.repr(value)}.")
