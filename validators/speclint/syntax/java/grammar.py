"""The parts of a Java serialization stream. All are plain data: no class that a stream names is ever looked up."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

HEADER = b"\xac\xed\x00\x05"
FIRST_HANDLE = 0x7E0000
LONGEST_SHORT_STRING = 0xFFFF  # in bytes

# Tags. Plain integers, since the reader compares them for every value.
NULL = 0x70
REFERENCE = 0x71
DESCRIPTOR = 0x72
OBJECT = 0x73
STRING = 0x74
ARRAY = 0x75
CLASS = 0x76
BLOCK = 0x77
END_OF_BLOCKS = 0x78
RESET = 0x79
LONG_BLOCK = 0x7A
EXCEPTION = 0x7B
LONG_STRING = 0x7C
PROXY_DESCRIPTOR = 0x7D
ENUM = 0x7E

# A descriptor's flags.
WRITES_EXTRAS = 0x01
SERIALIZABLE = 0x02
EXTERNALIZABLE = 0x04
IN_BLOCKS = 0x08

# The `struct` format of each primitive type, by its signature.
PRIMITIVES = {"B": ">b", "C": ">H", "D": ">d", "F": ">f", "I": ">i", "J": ">q", "S": ">h", "Z": ">?"}


class Field(NamedTuple):
    name: str
    signature: str  # such as `I` or `Ljava/lang/String;`


@dataclass(slots=True, eq=False)
class Descriptor:
    """What a stream says about a class."""

    name: str
    uid: int = 0
    flags: int = SERIALIZABLE
    fields: tuple[Field, ...] = ()
    ancestors: tuple["Descriptor", ...] = ()  # the most distant first
    offset: int = 0


@dataclass(slots=True, eq=False)
class JavaObject:
    """An object, array, enum constant or class."""

    descriptor: Descriptor
    values: list["Value"]  # its fields and, after those of each class, whatever else that class wrote
    offsets: list[int]  # of each value


Value: TypeAlias = str | int | float | bytes | JavaObject | Descriptor | None
