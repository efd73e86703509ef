import contextlib
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from speclint.core.problems import Malformed
from speclint.syntax.xml.document import XmlDocument
from speclint.syntax.xml.writing import encode


def refusal(data):
    with pytest.raises(Malformed) as caught:
        XmlDocument(data.encode() if isinstance(data, str) else data)
    span = caught.value.problem.at
    return span.line, span.column, str(caught.value)


@pytest.mark.parametrize(
    ("declared", "codec", "letter"),
    [
        ("UTF-8", "utf-8", "😀"),
        ("UTF-8", "utf-8-sig", "é"),
        ("ISO-8859-1", "latin-1", "é"),
        ("windows-1252", "cp1252", "€"),
        ("Shift_JIS", "shift_jis", "表"),
        ("UTF-16", "utf-16", "😀"),
        ("UTF-16", "utf-16-be", "é"),
        ("UTF-32", "utf-32", "é"),
    ],
)
def test_the_declared_encoding_gives_text_positions_and_fixes(declared, codec, letter):
    text = f'<?xml version="1.0" encoding="{declared}"?>\r\n<a b="{letter}"><c\r\n>\r\n {letter} </c></a>'
    data = text.encode(codec)
    document = XmlDocument(data)
    span, fix = document.trimming(document.root[0])
    assert document.root.get("b") == letter
    assert (span.line, span.column, span.end_line, span.end_column, span.pointer) == (2, 10, 3, 2, "/a/c[1]")
    fixed = data[: span.extent[0]] + fix.replacement + data[span.extent[1] :]
    assert fixed == text.replace(f"\r\n {letter} ", letter).encode(codec)


@pytest.mark.parametrize("content", [" <!-- why --> b ", "<![CDATA[ b ]]>", "&#32;b "])
def test_text_that_is_not_written_plainly_gets_no_fix(content):
    document = XmlDocument(f"<a>{content}</a>".encode())
    assert document.trimming(document.root)[1] is None


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("", (1, 1, "the file is empty")),
        ("<!-- a -->", (1, 11, "the file ends before its root element")),
        ("<a>\n<b>", (2, 4, "the file ends before <b> is closed")),
        ("<a>\n<b></a>", (2, 4, 'the end tag "a" does not close <b>')),
        ("<a>é & b</a>", (1, 7, 'XML does not allow " " here')),
        ("<a>\x1b</a>", (1, 4, 'XML does not allow "\\u001b" here')),
        ('<a b="" b=""/>', (1, 9, "an attribute appears twice in one tag")),
        ("<a>&nbsp;</a>", (1, 4, "this uses an entity that XML does not define")),
        ("<a/><a/>", (1, 5, "there is more after the root element has ended")),
        ("<p:a/>", (1, 1, "this tag uses a namespace prefix that is not declared")),
        ('\n<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', (2, 1, "a DOCTYPE is not allowed")),
        ("<!DOCTYPE a><a/>", (1, 1, "a DOCTYPE is not allowed")),
        ("<a>" * 257, (1, 769, "elements are nested deeper than the limit of 256")),
        (b"<a>\n\xe9</a>", (2, 1, "the text is not UTF-8: byte 0xE9 does not begin a valid character")),
        (
            b'<?xml version="1.0" encoding="ascii"?>\n<a>\xe9</a>',
            (2, 4, "the text is not ASCII: byte 0xE9 does not begin a valid character"),
        ),
        (
            '<?xml version="1.0" encoding="UTF-8"?><a/>'.encode("utf-16"),
            (1, 1, 'the file is UTF-16, but declares the encoding "UTF-8"'),
        ),
        (
            '<?xml version="1.0" encoding="UTF-16"?><a/>',
            (1, 1, 'the file declares the encoding "UTF-16", but is not written in it'),
        ),
    ],
)
def test_a_fault_is_named_in_place(data, expected):
    assert refusal(data) == expected


@pytest.mark.parametrize("name", ["klingon", "zlib", "unicode_escape", "undefined"])
def test_only_character_encodings_are_followed(name):
    assert refusal(f'<?xml version="1.0" encoding="{name}"?><a/>')[2].endswith("which is not known")


def test_nesting_at_the_limit_is_read():
    assert len(list(XmlDocument(b"<a>" * 256 + b"</a>" * 256).root.iter())) == 256


PIECES = [b"<a>", b"</a>", b"<b c='", b"'/>", b"&", b"<!--", b"-->", b"\xff\xfe", b"\0", b"\xc3", b"\n", b"<![CDATA["]


@given(st.lists(st.sampled_from([*PIECES, b'<?xml version="1.0" encoding="utf-7"?>', b"+2AA-"])).map(b"".join))
def test_any_bytes_are_read_or_refused(data):
    with contextlib.suppress(Malformed):
        document = XmlDocument(data)
        assert all(document.span(element).line for element in document.root.iter())


@given(st.text("a &<>\"'\r\n\t]é😀"), st.lists(st.sampled_from(["a", "{urn:x}a", "{urn:y}b"]), min_size=3, max_size=3))
def test_what_is_written_reads_back(text, names):
    root = ElementTree.Element(names[0], {names[1]: text})
    ElementTree.SubElement(root, names[2]).tail = text
    read = ElementTree.fromstring(encode(root))
    assert (read.tag, read.attrib, read[0].tag, read[0].tail or "") == (names[0], {names[1]: text}, names[2], text)
