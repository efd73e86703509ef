"""Stryker mutation reports as typed models: `load`, `dump` and `metrics`."""

from typing import TYPE_CHECKING

from speclint.core.lazy import lazy_exports

if TYPE_CHECKING:
    from speclint.formats.stryker.library import *  # noqa: F403
    from speclint.formats.stryker.scores import *  # noqa: F403
    from speclint_generated.stryker.models import *  # noqa: F403
else:
    __getattr__, __dir__ = lazy_exports(__name__, ".library", ".scores", "speclint_generated.stryker.models")
