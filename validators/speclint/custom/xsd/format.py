"""An XSD as a format for XML."""

import io
import posixpath
import warnings
from collections.abc import Mapping
from functools import cached_property
from typing import Any
from urllib.error import URLError
from urllib.request import OpenerDirector

from speclint.core.run import FileLog
from speclint.core.source import Source
from speclint.custom import rules
from speclint.custom.base import CustomFormat
from speclint.shape.xsd.layout import XSI, Component, global_elements
from speclint.shape.xsd.schemas import build_schema
from speclint.shape.xsd.validation import violations
from speclint.shape.xsd.wording import wrong_root
from speclint.syntax.xml.document import XmlDocument

FOLDER = "file:///speclint-schemas"  # only a name: nothing is read from there


class XsdFormat(CustomFormat):
    """`texts` holds every schema document, by the name that the others use for it. The first is the root."""

    extensions = (".xml",)

    def __init__(self, texts: Mapping[str, str]) -> None:
        self.texts = dict(texts)

    @cached_property
    def schema(self) -> Component:
        with warnings.catch_warnings(action="ignore"):
            # The texts were read by `XmlDocument`, so none has a DOCTYPE to defuse.
            return build_schema(f"{FOLDER}/{next(iter(self.texts))}", defuse="never", opener=_Opener(self.texts))

    def check_data(self, source: Source, log: FileLog) -> None:
        document = XmlDocument(source.read())
        roots = global_elements(self.schema)
        if document.root.tag in roots or f"{XSI}type" in document.root.attrib:
            log.check([rules.schema], (each for each in violations(document, self.schema) if not each.echo))
        else:
            log.add(rules.schema, wrong_root(document.root, list(roots)).located(document))


class _Opener(OpenerDirector):
    """All that xmlschema can open: the texts in memory, and neither a file nor a socket."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        super().__init__()
        self._texts = texts

    def open(self, fullurl: Any, data: Any = None, timeout: Any = None) -> io.BytesIO:
        name = posixpath.basename(fullurl)
        if name not in self._texts:
            raise URLError("not among the schema's files")
        return io.BytesIO(self._texts[name].encode())
