"""Splits a content stream into operators and their operands.

pdfminer's own parser does this a byte at a time, and took longer than the rest of reading together.
"""

import re
from collections.abc import Iterator
from typing import Any

_REGULAR = rb"[^\s\0()<>\[\]{}/%]"
_PLAIN = rb"[^()\\]++|\\."
# Brackets may nest unescaped in a string. Four levels are more than prose uses.
_STRING = rb"\((?:%b|\((?:%b|\((?:%b|\((?:%b)*+\))*+\))*+\))*+\)" % ((_PLAIN,) * 4)
_INLINE_IMAGE = rb"BI(?=[\s/]).*?(?:[\s>]EI(?=\s+[ -~\s]{5}|[ -~\s]{0,5}\Z)|\Z)"
_TOKEN = re.compile(
    rb"[-+.\d]++|%b|[\[\]]|<<|>>|<[\s\da-fA-F]*+>|%b|/?%b++|%%[^\r\n]*+" % (_STRING, _INLINE_IMAGE, _REGULAR),
    re.DOTALL,
)
_ESCAPE = re.compile(rb"\\([0-7]{1,3}|\r\n|.)", re.DOTALL)
_ESCAPED = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"b": b"\b", b"f": b"\f"}
_ESCAPED |= dict.fromkeys((b"\n", b"\r", b"\r\n"), b"")
_NAME_ESCAPE = re.compile(rb"#([\da-fA-F]{2})")
_NUMERIC = frozenset(b"+-.0123456789")
_DELIMITERS = frozenset(b"(<>[]/%")


def operations(content: bytes) -> Iterator[tuple[bytes, list[Any]]]:
    """Each operator of a content stream, with its operands.

    Numbers are floats, names str and strings bytes. A dictionary is a flat list of keys and values.
    """
    operands: list[Any] = []
    outer: list[list[Any]] = []
    for match in _TOKEN.finditer(content):
        token = match[0]
        if token[0] in _NUMERIC:
            operands.append(_number(token))
        elif token[0] not in _DELIMITERS:
            if outer and token in (b"true", b"false", b"null"):
                operands.append(None)
            else:
                yield token, operands
                operands, outer = [], []
        elif token in (b"[", b"<<"):
            outer.append(operands)
            operands = []
        elif token in (b"]", b">>"):
            if outer:
                outer[-1].append(operands)
                operands = outer.pop()
        elif token[0] != ord("%"):
            operands.append(_string_or_name(token))


def _number(token: bytes) -> float:
    try:
        return float(token[:20])
    except ValueError:
        # Viewers read "--5" and a lone "." as nothing, and go on.
        return 0.0


def _string_or_name(token: bytes) -> bytes | str:
    if token[0] == ord("("):
        return _ESCAPE.sub(_unescape, token[1:-1]) if b"\\" in token else token[1:-1]
    if token[0] == ord("<"):
        digits = b"".join(token[1:-1].split()).decode()
        return bytes.fromhex(digits + "0" * (len(digits) % 2))
    name = _NAME_ESCAPE.sub(lambda match: bytes([int(match[1], 16)]), token) if b"#" in token else token
    return name[1:].decode(errors="replace")


def _unescape(match: re.Match[bytes]) -> bytes:
    if match[1][0] in b"01234567":
        return bytes([int(match[1], 8) & 0xFF])
    return _ESCAPED.get(match[1], match[1])
