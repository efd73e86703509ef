"""strictyaml validators, for programs that read or change files which people edit by hand."""

from speclint_generated.sahagin.result import strict as _result
from speclint_generated.sahagin.tree import strict as _tree

__all__ = ["RUN_RESULT", "SRC_TREE"]

RUN_RESULT = _result.RunResult
SRC_TREE = _tree.SrcTree
