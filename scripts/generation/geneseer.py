import json

import speclint_schemas
from speclint.codegen.models import json_models


def files() -> dict[str, str]:
    definitions = json.loads(speclint_schemas.read("geneseer/protocol.schema.json"))["definitions"]
    # A stream is read value by value, so the conversation as a whole needs no class.
    return json_models({"title": "Reply", **definitions.pop("Reply"), "definitions": definitions})
