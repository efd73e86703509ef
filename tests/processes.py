"""Watching processes that a test has caused to be started."""

import subprocess
import time
from pathlib import Path


def has_ended(pid):
    """Wait a little for a process to end. An orphan that no one has collected yet counts as ended."""
    for _ in range(200):
        if _state(pid) in ("", "Z"):
            return True
        time.sleep(0.05)
    return False


def _state(pid):
    if not Path("/proc/self").exists():
        return subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()[:1]
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except (FileNotFoundError, ProcessLookupError):
        return ""
