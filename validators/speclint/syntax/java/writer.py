"""Writing strings, null and objects as a Java serialization stream."""

import struct

from speclint.syntax.java import grammar as java
from speclint.syntax.java import text as java_text
from speclint.syntax.java.grammar import Descriptor, JavaObject, Value


class JavaWriter:
    """Writes a string or a descriptor once, and refers back to it after that. Classes have no superclass."""

    def __init__(self) -> None:
        self.data = bytearray(java.HEADER)
        self._handles: dict[str | Descriptor, int] = {}
        self._next_handle = java.FIRST_HANDLE

    def write(self, value: Value) -> None:
        """Append a value to `data`. Raises `TypeError` if a stream has no place for it."""
        if value is None:
            self.data.append(java.NULL)
        elif isinstance(value, JavaObject):
            self._object(value)
        elif not isinstance(value, str | Descriptor):
            raise TypeError(f"expected a string, not {type(value).__name__}")
        elif value in self._handles:
            self.data += struct.pack(">BI", java.REFERENCE, self._handles[value])
        else:
            self._handles[value] = self._next_handle
            self._next_handle += 1
            if isinstance(value, str):
                self._string(java_text.encode(value))
            else:
                self._descriptor(value)

    def _string(self, raw: bytes) -> None:
        form, tag = (">BQ", java.LONG_STRING) if len(raw) > java.LONGEST_SHORT_STRING else (">BH", java.STRING)
        self.data += struct.pack(form, tag, len(raw)) + raw

    def _name(self, name: str) -> None:
        raw = java_text.encode(name)
        self.data += struct.pack(">H", len(raw)) + raw

    def _descriptor(self, descriptor: Descriptor) -> None:
        self.data.append(java.DESCRIPTOR)
        self._name(descriptor.name)
        self.data += struct.pack(">qBH", descriptor.uid, descriptor.flags, len(descriptor.fields))
        for name, signature in descriptor.fields:
            self.data.append(ord(signature[0]))
            self._name(name)
            if signature not in java.PRIMITIVES:
                self.write(signature)
        self.data += bytes((java.END_OF_BLOCKS, java.NULL))

    def _object(self, value: JavaObject) -> None:
        fields = value.descriptor.fields
        self.data.append(java.OBJECT)
        self.write(value.descriptor)
        self._next_handle += 1
        for (_, signature), item in zip(fields, value.values, strict=False):
            if signature in java.PRIMITIVES:
                self.data += struct.pack(java.PRIMITIVES[signature], item)
            else:
                self.write(item)
        if value.descriptor.flags & java.WRITES_EXTRAS:
            for item in value.values[len(fields) :]:
                if isinstance(item, bytes):
                    self.data += bytes((java.BLOCK, len(item))) + item
                else:
                    self.write(item)
            self.data.append(java.END_OF_BLOCKS)
