"""Package exports that are imported on first use, so that detecting a format does not load its models."""

import importlib
import sys
from collections.abc import Callable


def lazy_exports(package: str, *modules: str) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """Return a `__getattr__` and a `__dir__` that export the `__all__` of each module."""

    def exports() -> dict[str, object]:
        imported = [importlib.import_module(module, package) for module in modules]
        found = {name: getattr(module, name) for module in imported for name in module.__all__}
        found["__all__"] = sorted(found)
        vars(sys.modules[package]).update(found)
        return found

    def attribute(name: str) -> object:
        # `from package import submodule` asks here first, and must not pull in the exports.
        if not name.startswith("_") and _is_submodule(package, name):
            return importlib.import_module(f"{package}.{name}")
        if name == "__all__" or not name.startswith("_"):
            found = exports()
            if name in found:
                return found[name]
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return attribute, lambda: sorted(exports().keys() - {"__all__"})


def _is_submodule(package: str, name: str) -> bool:
    from importlib.machinery import PathFinder

    return PathFinder.find_spec(f"{package}.{name}", sys.modules[package].__path__) is not None
