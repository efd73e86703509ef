"""All of speclint that a generated package may import. Users commit those packages, so each name is a promise."""

from speclint.shape.models import Model, Names

__all__ = ["Model", "Names"]
