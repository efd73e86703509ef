from speclint.codegen.xsd.models import XsdModels
from speclint.formats.testeas.kinds import Kind
from speclint.formats.testeas.schema import xml_schema

# Where a field's name in XML is not the one that a person would choose.
RENAMES = {
    "TestContext.oracle": "oracles",
    "TestContext.binary": "binaries",
    "TestClass.testcase": "cases",
    "DeadlockList.deadlock": "deadlocks",
    "Oracle.output": "outputs",
    "ModeOutput.#text": "mode",
    "ModeOutput.@global": "is_global",
    "Tests.#text": "path",
    "Binary.#text": "command",
    "TestCase.#text": "description",
    "TestCase.activation": "activations",
    "Activation.#text": "mode",
}


def files() -> dict[str, str]:
    models = XsdModels(RENAMES)
    for kind in Kind:
        if kind is not Kind.FLAT:
            models.add(xml_schema().types[kind], kind)
    return models.files()
