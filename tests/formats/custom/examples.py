from types import SimpleNamespace

from speclint import Severity
from support import cli, write


def findings(example, folder, **options):
    if "custom/unknown-field" in options["extend_select"]:
        schema = write(folder / "schema.proto", 'syntax = "proto3"; message Server { int32 port = 1; }')
    else:
        schema = write(folder / "schema.json", '{"properties": {"port": {"type": "integer"}}}')
    result = cli("validate", "--schema", schema, "--output-format", "json", write(folder / "data.json", example))
    return [SimpleNamespace(rule=each["rule"], severity=Severity(each["severity"])) for each in result.json["findings"]]
