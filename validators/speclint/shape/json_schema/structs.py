"""What the generated fast checks are built from."""

from typing import TYPE_CHECKING, TypeAlias, TypeVar

import msgspec

T = TypeVar("T")

if TYPE_CHECKING:
    Maybe: TypeAlias = T | None
else:

    class Maybe:
        """To msgspec, `Maybe[T]` is `T`. To a type checker it is `T | None`.

        Rules also run on files with faults of shape, where a missing or faulty value is `None`.
        """

        def __class_getitem__(cls, kind):
            return kind


class Open(msgspec.Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """An object that may have other properties. Decoding refuses them all the same, so that rules hear of them."""


class Closed(Open):
    """An object whose schema forbids other properties."""
