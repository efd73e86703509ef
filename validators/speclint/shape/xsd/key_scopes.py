"""Letting an `xs:keyref` see the keys of all elements below its own.

xmlschema keeps only the keys of the last such element, so it refuses sound references, and it crashes if there is none.
"""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

from xmlschema.validators.identities import IdentityCounter, KeyrefCounter, XsdKeyref

from speclint.shape.xsd.layout import Component


def widen_key_scopes(schema: Component) -> None:
    identities: Iterator[Component] = schema.maps.identities.values()
    for identity in identities:
        key: Component = identity.refer if isinstance(identity, XsdKeyref) else None
        if key is not None and key.parent is not identity.parent:
            identity.get_counter = partial(_References, identity)
            key.get_counter = partial(_Keys, key)


class _Keys(IdentityCounter):
    def __init__(self, identity: Component, elem: Any) -> None:
        super().__init__(identity, elem)
        self.by_scope = {elem: self.counter}

    def reset(self, elem: Any) -> None:
        self.counter = self.by_scope[elem] = Counter()
        super().reset(elem)


class _References(KeyrefCounter):
    def iter_errors(self, identities: dict[Component, Any]) -> Iterator[Any]:
        visible = IdentityCounter(self.refer, self.elem)
        if (keys := identities.get(self.refer)) is not None:
            enclosing = [keys.elem] if keys.enabled else []
            for scope in (*enclosing, *self.elem.iter()):
                visible.counter.update(keys.by_scope.get(scope, ()))
        return super().iter_errors({self.refer: visible})
