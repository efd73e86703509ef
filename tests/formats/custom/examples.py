from types import SimpleNamespace

from speclint import Severity
from support import cli, write


def findings(example, folder, **options):
    schema = write(folder / "schema.json", '{"properties": {"port": {"type": "integer"}}}')
    result = cli("validate", "--schema", schema, "--output-format", "json", write(folder / "data.json", example))
    return [SimpleNamespace(rule=each["rule"], severity=Severity(each["severity"])) for each in result.json["findings"]]
