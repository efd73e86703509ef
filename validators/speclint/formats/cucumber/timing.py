"""Reading the timestamps and results that all events share."""

from speclint.core.problems import Path
from speclint.formats.cucumber.reader import AnyReader
from speclint.formats.cucumber.rules import results, times
from speclint.formats.cucumber.rules.times import EARLIEST, LATEST, NANOS
from speclint_generated.cucumber.lenient import TestStepResult, Timestamp


class Clock:
    """These run for nearly every message, so the rules see only the values that are not plainly right."""

    def __init__(self, reader: AnyReader) -> None:
        self._report = reader.report

    def read(self, timestamp: Timestamp | None, key: str) -> int | None:
        """Return the timestamp of the message at `key` in nanoseconds, if it is sound."""
        if timestamp is None:
            return None
        seconds, nanos = timestamp.seconds, timestamp.nanos
        if seconds is not None and nanos is not None and EARLIEST <= seconds <= LATEST and 0 <= nanos < NANOS:
            return seconds * NANOS + nanos
        self._report(times.time_out_of_range, timestamp, (key, "timestamp"))
        return None

    def status_of(self, result: TestStepResult | None, path: Path) -> str | None:
        if result is None:
            return None
        if (duration := result.duration) is not None:
            seconds, nanos = duration.seconds, duration.nanos
            if seconds is None or nanos is None or seconds < 0 or not 0 <= nanos < NANOS:
                self._report(times.time_out_of_range, duration, (*path, "duration"))
                self._report(times.negative_duration, duration, (*path, "duration"))
        if result.status == "UNKNOWN":
            self._report(results.unknown_status, path)
        return result.status
