import argparse
import importlib
import pkgutil
import sys
from pathlib import Path

from equivalence import differences


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/prove-equivalence")
    parser.add_argument(
        "--specs", type=Path, help="a folder with mutation-testing-report-schema.json and messages.proto"
    )
    specs = parser.parse_args().specs
    equal = True
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if module.name != "__main__":
            for title, ours, theirs in importlib.import_module(f"equivalence.{module.name}").comparisons(specs):
                found = list(differences(ours, theirs))
                print(f"{'DIFFERS' if found else 'equal'}: {title}", *(f"  {line}" for line in found), sep="\n")
                equal &= not found
    return 0 if equal else 1


sys.exit(main())
