import json

import speclint_schemas
from speclint.codegen.json_schema.structs import struct_module


def files() -> dict[str, str]:
    return {
        f"{name}.py": struct_module(json.loads(speclint_schemas.read(f"config/{name}.schema.json")))
        for name in ("baseline", "config")
    }
