"""A JSON Schema as a format for JSON, NDJSON and YAML."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import jsonschema_rs

from speclint.core.problems import Malformed
from speclint.core.run import FileLog
from speclint.core.source import Source
from speclint.custom import rules
from speclint.custom.base import CustomFormat
from speclint.custom.documents import JSON_EXTENSIONS, LINES_EXTENSIONS, YAML_EXTENSIONS, documents
from speclint.shape.json_schema.guards import guarded
from speclint.shape.json_schema.reference import Reference

_DRAFTS = {
    jsonschema_rs.Draft4Validator: jsonschema_rs.Draft4,
    jsonschema_rs.Draft6Validator: jsonschema_rs.Draft6,
    jsonschema_rs.Draft7Validator: jsonschema_rs.Draft7,
    jsonschema_rs.Draft201909Validator: jsonschema_rs.Draft201909,
}


class JsonSchemaFormat(CustomFormat):
    """`schemas` holds every document that is referred to, by URI. The first is the root."""

    extensions = (*JSON_EXTENSIONS, *LINES_EXTENSIONS, *YAML_EXTENSIONS)

    def __init__(self, schemas: Mapping[str, Any]) -> None:
        self.schemas_by_uri = dict(schemas)
        self.root = next(iter(schemas))

    @cached_property
    def registry(self) -> jsonschema_rs.Registry:
        return self._registry(self.schemas_by_uri)

    @cached_property
    def reference(self) -> Reference:
        return Reference(self.registry, self.root)

    @cached_property
    def _explainer(self) -> Reference:
        try:
            return Reference(
                self._registry({uri: guarded(each) for uri, each in self.schemas_by_uri.items()}), self.root
            )
        except (ValueError, jsonschema_rs.ReferencingError):  # a reference points into a branch, which has moved
            return self.reference

    def _registry(self, schemas: Mapping[str, Any]) -> jsonschema_rs.Registry:
        return jsonschema_rs.Registry(list(schemas.items()), draft=draft_of(schemas[self.root]), retriever=_refuse)

    def check_data(self, source: Source, log: FileLog) -> None:
        for document in documents(source.path, source.read()):
            if isinstance(document, Malformed):
                log.malformed(document)
            else:
                log.locator = document.locator
                log.check([rules.duplicate_key], document.repeated_keys)
                if not self.reference.accepts(document.data):
                    explainer = self.reference if self._explainer.accepts(document.data) else self._explainer
                    log.check([rules.schema], explainer.lenient_violations(document.data))


def draft_of(schema: Any) -> int:
    """Return the root's draft, which the documents that it refers to have too unless they name their own."""
    return _DRAFTS.get(jsonschema_rs.validator_cls_for(schema), jsonschema_rs.Draft202012)


def _refuse(uri: str) -> Any:
    raise LookupError(uri)
