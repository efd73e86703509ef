"""Fill a folder with copies of a file: copies.py SOURCE FOLDER COUNT."""

import shutil
import sys
from pathlib import Path

if __name__ == "__main__":
    source, folder = map(Path, sys.argv[1:3])
    folder.mkdir(exist_ok=True)
    for number in range(int(sys.argv[3])):
        shutil.copy(source, folder / f"{number}{source.suffix}")
