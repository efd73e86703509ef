"""Small TestEAS files, laid out so that each child of the root has a line of its own, from line 2 on."""

from support import check, write

ORACLE = '<oracle path="o"><output global="true">safe</output><output global="false">idle</output></oracle>'
CONTRACT = '<output mode="idle" count="1" file="" row="3" col="0"/>'
TESTS = "<tests>unit.xml</tests>"


def context(*children):
    return "\n".join(['<data system="pump">', *(children or (ORACLE, TESTS)), "</data>"])


def case(name="a", text="Runs.", path=None, format="csv"):
    path = path or f"{name}.{format}"
    return f'<testcase path="{path}" name="{name}" format="{format}">{text}</testcase>'


def class_of(*cases, system="pump"):
    return "\n".join([f'<data system="{system}" name="unit">', *(cases or [case()]), "</data>"])


def lay_out(folder, **files):
    """Write a sound hierarchy, with some files replaced or added: `unit_xml` is `unit.xml`."""
    for name, content in {
        "tests_xml": context(),
        "unit_xml": class_of(),
        "a_csv": "on,bool,true,false",
        **files,
    }.items():
        write(folder / ".".join(name.rsplit("_", 1)), content)
    return folder / "tests.xml"


def brief(findings):
    return [f"{each.path.rpartition('/')[2]}:{each.line}:{each.column} {each.rule[8:]}" for each in findings]


def found(folder, select=(), **files):
    return brief(check(lay_out(folder, **files), extend_select=select))
