"""Write a valid Cucumber Messages stream (protocol 15, length-delimited protobuf) of a given size."""

import argparse
import itertools
from collections.abc import Iterator
from pathlib import Path

from benchmarks.workloads.cucumber import Message, Run
from speclint.formats.cucumber.shapes import ENVELOPE, protobuf_schema
from speclint.shape.protobuf.table import MessageType
from speclint.syntax.protobuf import encode_varint, frame


def encode(kind: MessageType, message: Message) -> bytes:
    """Leave out the fields that protocol 15 lacks. betterproto2 would take minutes over the largest stream."""
    parts = []
    for key, value in message.items():
        if (field := kind.by_key.get(key)) is None:
            continue
        for item in value if isinstance(value, list) else [value]:
            parts.append(encode_varint(field.number << 3 | field.wire_type))
            if field.message is not None:
                parts.append(frame(encode(field.message, item)))
            elif field.type == "string":
                parts.append(frame(item.encode()))
            else:
                parts.append(encode_varint(field.enum_numbers[item] if field.enum_numbers else item))
    return b"".join(parts)


def framed(envelopes: Iterator[Message]) -> bytes:
    kind = protobuf_schema().find(ENVELOPE)
    return b"".join(frame(encode(kind, envelope)) for envelope in envelopes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("size_mb", type=float)
    args = parser.parse_args()
    run, numbers = Run(seed=1), itertools.count()
    opening = list(run.opening())
    opening[0]["meta"]["protocolVersion"] = "15.0.0"
    with args.file.open("wb") as out:
        out.write(framed(iter(opening)))
        while out.tell() < args.size_mb * 1_000_000:
            out.write(framed(run.feature(next(numbers))))
        out.write(framed(run.closing()))


if __name__ == "__main__":
    main()
