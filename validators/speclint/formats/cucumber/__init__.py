"""Cucumber Messages streams as typed models: `load` and `dump`, and `proto` for the protobuf era's own messages."""

from typing import TYPE_CHECKING

from speclint.core.lazy import lazy_exports

if TYPE_CHECKING:
    from speclint.formats.cucumber import proto as proto
    from speclint.formats.cucumber.library import *  # noqa: F403
    from speclint_generated.cucumber.models import *  # noqa: F403
else:
    __getattr__, __dir__ = lazy_exports(__name__, ".library", "speclint_generated.cucumber.models")
