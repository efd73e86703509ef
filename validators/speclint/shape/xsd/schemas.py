"""Building an XSD."""

import re
from functools import cache
from typing import Any

from xmlschema import XMLSchema11
from xmlschema.validators import XsdFieldSelector, XsdSelector

from speclint.shape.xsd.layout import Component


def build_schema(source: str, **options: Any) -> Component:
    """Build as XSD 1.1, which takes 1.0 schemas too. `source` is a text or a URL, and nothing remote is allowed."""
    _build_schema_for_schemas()
    return XMLSchema11(source, allow="local", use_fallback=False, **options)


@cache
def _build_schema_for_schemas() -> None:
    """xmlschema checks the XPaths in the W3C's own schema with two patterns that take a tenth of a second to compile.

    Those XPaths are known to be right. The patterns are put back at once, so a user's keys are checked as ever.
    """
    selectors = (XsdSelector, XsdFieldSelector)
    patterns = [selector.pattern for selector in selectors]
    try:
        for selector in selectors:
            selector.pattern = re.compile(".*")
        assert XMLSchema11.meta_schema is not None
        XMLSchema11.meta_schema.build()
    finally:
        for selector, pattern in zip(selectors, patterns, strict=True):
            selector.pattern = pattern
