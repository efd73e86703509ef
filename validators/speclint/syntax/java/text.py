"""Java's modified UTF-8, in which each UTF-16 unit is encoded alone and NUL takes two bytes."""

import re

from speclint.core.problems import Malformed, Span

SURROGATE = re.compile("[\ud800-\udfff]")

_FAULT = re.compile(
    rb"[\xf0-\xff]|[\xc0-\xdf](?![\x80-\xbf])|[\xe0-\xef](?![\x80-\xbf]{2})"
    rb"|(?<![\xc0-\xef])(?<![\xe0-\xef][\x80-\xbf])[\x80-\xbf]"
)
_OVERLONG = re.compile(rb"[\xc0\xc1].|\xe0[\x80-\x9f].")  # Java writes only NUL so, but reads them all
_FOUR_BYTES = re.compile(rb"[\xf0-\xf4][\x80-\xbf]{3}")
_BEYOND_ONE_UNIT = re.compile("[\U00010000-\U0010ffff]")


def decode(raw: bytes, offset: int) -> str:
    """Decode exactly what Java does. Surrogates are joined where they pair up, and otherwise kept."""
    if fault := _FAULT.search(raw):
        is_standard = _FOUR_BYTES.match(raw, fault.start())
        raise Malformed(
            f"the byte {fault[0].hex().upper()} is not valid here in Java's modified UTF-8",
            Span(offset=offset + fault.start()),
            "this is ordinary UTF-8; Java needs two surrogates of three bytes each" if is_standard else None,
        )
    units = _OVERLONG.sub(_shortest, raw).decode("utf-8", "surrogatepass")
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def _shortest(match: re.Match[bytes]) -> bytes:
    high, low = match[0][-2:]
    return chr((high & 0x1F) << 6 | low & 0x3F).encode()


def encode(text: str) -> bytes:
    return _BEYOND_ONE_UNIT.sub(_pair, text).encode("utf-8", "surrogatepass").replace(b"\0", b"\xc0\x80")


def _pair(match: re.Match[str]) -> str:
    high, low = divmod(ord(match[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)
