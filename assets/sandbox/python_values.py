"""Turns a value into tokens that are the same exactly when Python's == says the values are.

Only the built-in types' own methods are used, so an object cannot claim to equal anything.
"""

from collections.abc import Callable

TYPE_CHECKING = False  # importing `typing` would make every fork dearer
if TYPE_CHECKING:
    from typing import Any

SHOWN_CHARACTERS = 2000


def encode(text: str) -> bytes:
    return str.encode(text, "utf-8", "surrogatepass")


def shown(value: object, show: Callable[[object], str]) -> str:
    try:
        return show(value)[:SHOWN_CHARACTERS]
    except Exception:
        return f"<a {type(value).__name__} that cannot be shown>"


def number(value: "Any") -> bytes:
    if isinstance(value, float):
        if not float.is_integer(value):
            return b"n:%a" % float.__float__(value)
        value = float.__trunc__(value)
    # Python refuses to write a very long integer in decimal.
    return (b"n:%d" if int.bit_length(value) < 4000 else b"x:%x") % int.__index__(value)


def group(name: bytes, members: list[list[bytes]]) -> list[bytes]:
    return [b"%b:%d" % (name, len(members)), *[token for member in members for token in member]]


def in_order(members: list[list[bytes]]) -> list[list[bytes]]:
    """Numbers go by size, so that two within a tolerance of each other take the same place."""

    def place(token: bytes) -> tuple[float, bytes]:
        is_number = token.startswith(b"n:") and token != b"n:nan"
        return float(token[2:].split(b"/")[0]) if is_number else 0, token

    return sorted(members, key=lambda member: list(map(place, member)))


def tokens(value: "Any") -> list[bytes]:
    kind = type(value)
    if value is None:
        return [b"none"]
    if issubclass(kind, (int, float)):
        return [number(value)]
    if issubclass(kind, str):
        return [b"s:" + encode(value)]
    if issubclass(kind, (bytes, bytearray)):
        return [b"b:" + bytes(memoryview(value))]
    for sequence in (list, tuple):
        if issubclass(kind, sequence):
            items = sequence.__iter__(value)
            return group(sequence.__name__.encode(), [tokens(item) for item in items])
    if issubclass(kind, dict):
        return group(
            b"dict", in_order([tokens(key) + tokens(item) for key, item in dict.items(value)])
        )
    if issubclass(kind, (set, frozenset, type({}.keys()), type({}.items()))):
        return group(b"set", in_order([tokens(item) for item in value]))
    if kind is range:
        return group(b"range", [tokens(list(value[:2])), tokens(len(value))])
    if issubclass(kind, complex):
        parts = [tokens(value.real), tokens(value.imag)]
        return group(b"complex", parts) if value.imag else parts[0]
    library = kind.__module__
    if library in ("fractions", "decimal") and value == value:
        top, bottom = value.as_integer_ratio()
        if bottom == 1 or float(value) == value:
            return tokens(top if bottom == 1 else float(value))
        return [b"n:%a/%d/%d" % (float(value), top, bottom)]
    if library == "numpy" and hasattr(value, "tolist"):
        return tokens(value.tolist())
    # Its own __eq__ cannot be trusted, but may be right.
    return [b"?", b"own-eq"] if hasattr(kind.__eq__, "__code__") else [b"?"]
