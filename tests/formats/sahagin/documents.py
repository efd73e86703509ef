"""Strategies for data that the canonical schemas allow, and for damage to it."""

import copy

from hypothesis import strategies as st

from speclint.formats.sahagin.kinds import Kind

AWKWARD = st.sampled_from(
    [
        "yes",
        "010",
        "1e3",
        "0o17",
        "",
        "null",
        "~",
        "=",
        "<<",
        " a ",
        "a: b #c",
        "a\r\nb\n",
        "\x1b\0",
        "\u2028\x85\ufeff😀",
    ]
) | st.text(max_size=6)
JUNK = st.sampled_from([None, "junk", 0, -1, -2, 2**31, [], {}, ["junk"], [{}, {}], {"junk": "junk"}])


@st.composite
def valid(draw, kind, texts=AWKWARD):
    root = kind.schema()

    def value(schema, depth):
        if "$ref" in schema:
            name = schema["$ref"].rpartition("/")[2]
            return value(root["definitions"]["UnknownCode" if name == "Code" and depth > 7 else name], depth)
        if choice := schema.get("oneOf") or schema.get("anyOf"):
            return value(draw(st.sampled_from(choice)), depth)
        if "const" in schema or "enum" in schema:
            return draw(st.sampled_from(schema.get("enum") or [schema["const"]]))
        types = schema["type"]
        match types if isinstance(types, str) else types[draw(st.integers(0, 5)) == 5]:
            case "object":
                required = schema.get("required", ())
                keys = [key for key in schema["properties"] if key in required or draw(st.integers(0, 3)) < 3]
                return {key: value(schema["properties"][key], depth + 1) for key in keys}
            case "array":
                return [
                    value(schema["items"], depth + 1) for _ in range(draw(st.integers(0, schema.get("maxItems", 2))))
                ]
            case "string":
                return ("/" if "pattern" in schema else "") + draw(texts)
            case "integer":
                return draw(st.integers(schema["minimum"], schema["maximum"]))
            case "boolean":
                return draw(st.booleans())
        return None

    return value(root, 0)


@st.composite
def damaged(draw, kind, texts=AWKWARD):
    """Valid data in which up to two values are replaced or removed."""
    data = draw(valid(kind, texts))
    for _ in range(draw(st.integers(0, 2))):
        if slots := list(_slots(data)):
            owner, step = slots[draw(st.integers(0, len(slots) - 1))]
            if draw(st.booleans()):
                owner[step] = copy.deepcopy(draw(JUNK))
            else:
                del owner[step]
    return data


def _slots(value):
    for step in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield from _slots(value[step])
        yield value, step


KINDS = list(Kind)
