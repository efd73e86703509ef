"""Java serialization spelt out byte by byte, without speclint's writer. Nothing here refers back unless told to."""

import struct

HEADER = b"\xac\xed\x00\x05"
RESET = b"\x79"
RESULT_CLASS = "net.ssehub.program_repair.geneseer.evaluation.TestResult"
OLD = 5281136086896771809, ["failureMessage", "failureStacktrace", "testClass", "testMethod"]
NEW = -4814081494206714329, ["failureStacktrace", "implementingClass", "testClass", "testMethod"]
LIST_UID = 0x7881D21D99C7619D


def name(text):
    units = struct.iter_unpack(">H", text.encode("utf-16-be", "surrogatepass"))
    raw = b"".join(chr(unit).encode("utf-8", "surrogatepass") if unit else b"\xc0\x80" for (unit,) in units)
    return len(raw).to_bytes(2) + raw


def reference(number):
    return b"\x71" + (0x7E0000 + number).to_bytes(4)


def descriptor(class_name, uid=1, fields=(), flags=2, parent=b"\x70"):
    """Each field is the name of a string, or a name and a signature."""
    data = b"\x72" + name(class_name) + struct.pack(">qBH", uid, flags, len(fields))
    for field in fields:
        field, signature = (field, "Ljava/lang/String;") if isinstance(field, str) else field
        data += signature[0].encode() + name(field) + (value(signature) if len(signature) > 1 else b"")
    return data + b"\x78" + parent


def result(layout=OLD, **given):
    uid, fields = layout
    given = {"testClass": "shop.CartTest", "testMethod": "adds", **given}
    return b"\x73" + descriptor(RESULT_CLASS, uid, fields) + b"".join(value(given.get(field)) for field in fields)


def array_list(elements, size=None, class_name="java.util.ArrayList", uid=LIST_UID):
    size = struct.pack(">i", len(elements) if size is None else size)
    start = b"\x73" + descriptor(class_name, uid, [("size", "I")], flags=3) + size + b"\x77\x04" + size
    return start + b"".join(map(value, elements)) + b"\x78"


def value(item):
    if isinstance(item, bytes):
        return item
    if isinstance(item, str):
        return b"\x74" + name(item)
    if isinstance(item, list):
        return array_list(item)
    if isinstance(item, dict) and "elements" in item:
        return array_list(item["elements"], item.get("size"), item.get("class", "java.util.ArrayList"))
    return b"\x70" if item is None else result(**item)


def stream(*items):
    return HEADER + b"".join(map(value, items))


def after(*items):
    """Return the offset of whatever follows these values."""
    return len(stream(*items))
