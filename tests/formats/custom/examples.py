from support import cli_findings, write


def findings(example, folder, **options):
    if "custom/unknown-field" in options["extend_select"]:
        schema = write(folder / "schema.proto", 'syntax = "proto3"; message Server { int32 port = 1; }')
    else:
        schema = write(folder / "schema.json", '{"properties": {"port": {"type": "integer"}}}')
    return cli_findings(["validate", "--schema", schema], write(folder / "data.json", example))
