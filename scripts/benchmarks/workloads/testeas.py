"""Write a context, a test class and its CSV traces, as Kind 2 lays them out: `testeas FOLDER CASES`."""

import random
import sys
from pathlib import Path

MODES = ["idle", "filling", "draining", "alarm", "manual"]
STEPS = 16


def write(folder: Path, cases: int) -> None:
    chance = random.Random(1)
    (folder / "unit").mkdir(parents=True, exist_ok=True)
    elements = []
    for number in range(cases):
        rows = [[f"switch_{row}", "bool", *chance.choices(["true", "false"], k=STEPS)] for row in range(4)]
        rows.append(["level", "int", *(str(chance.randint(-99, 99)) for _ in range(STEPS))])
        (folder / "unit" / f"testcase_{number}.csv").write_text("\n".join(map(",".join, rows)))
        lines = (f"    at step {step}, activates {' and '.join(chance.sample(MODES, 2))}\n" for step in range(STEPS))
        start = f'  <testcase path="unit/testcase_{number}.csv" name="testcase_{number}" format="csv">\n'
        elements.append(f"{start}{''.join(lines)}  </testcase>\n")
    (folder / "unit.xml").write_text(f'<data system="pump" name="unit tests">\n{"".join(elements)}</data>\n')
    outputs = "".join(f'<output global="false">{mode}</output>' for mode in MODES)
    (folder / "tests.xml").write_text(
        f'<data system="pump"><oracle path="oracle">{outputs}</oracle><tests>unit.xml</tests></data>\n'
    )


if __name__ == "__main__":
    write(Path(sys.argv[1]), int(sys.argv[2]))
