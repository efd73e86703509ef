"""Following each attempt at a test case from its start to its finish. Attempts may interleave."""

from speclint.core.problems import At, Path, Problem
from speclint.formats.cucumber.ledger import Ledger
from speclint.formats.cucumber.plan import Plan
from speclint.formats.cucumber.reader import AnyReader
from speclint.formats.cucumber.rules import attachments, events, ids, results, times
from speclint.formats.cucumber.subjects import Attempt, Kind, Place, Start
from speclint.formats.cucumber.timing import Clock
from speclint_generated.cucumber import lenient as messages

_StepEvent = messages.TestStepStarted | messages.TestStepFinished
_FLAG_MOVED = 17  # the protocol from which `willBeRetried` is on the finish of an attempt


class Attempts:
    def __init__(self, reader: AnyReader, ledger: Ledger, plan: Plan, clock: Clock) -> None:
        self.open: dict[str | None, Attempt] = {}
        self.all: dict[str | None, Attempt] = {}
        self.latest: dict[str | None, Attempt] = {}  # by test case
        # Where an event last went missing. It may have belonged to any attempt that had started by then.
        self.last_gap: Place = -1
        self._last_lost_finish: Place = -1
        self._may_lack_a_start = False
        self._reader = reader
        self._ledger = ledger
        self._plan = plan
        self._clock = clock
        self._foreign: set[tuple[str, Place]] = set()

    def lose(self, key: str) -> None:
        """Note an event that cannot be matched with its attempt."""
        self.last_gap = self._reader.place
        if key == "testCaseFinished":
            self._last_lost_finish = self.last_gap

    def lose_unknown(self) -> None:
        """Note junk that may have been an event of a running attempt, or the start of another."""
        self._may_lack_a_start = True
        if self.open:
            self.lose("testCaseFinished")

    def case_started(self, message: messages.TestCaseStarted) -> None:
        reader, id, case_id = self._reader, message.id, message.test_case_id
        start = Start(reader.place, self._clock.read(message.timestamp, "testCaseStarted"))
        if not self._ledger.define(Kind.ATTEMPT, id, "testCaseStarted", message):
            return
        is_known = self._ledger.refer(Kind.TEST_CASE, case_id, ("testCaseStarted", "testCaseId"))
        if not id:
            self.lose("testCaseStarted")
            return
        attempt = Attempt(id, case_id, self._plan.cases.get(case_id) if is_known else None, message.attempt, start)
        if id in self.all or self._ledger.is_awaited(Kind.ATTEMPT, id):
            attempt.damaged = attempt.incomplete = True
            attempt.case = None
        previous = self.latest.get(case_id)
        if attempt.case is not None and (previous is not None or message.attempt != 0):
            since = previous.start.place if previous else attempt.case.place
            if self.last_gap < since:
                reader.report(results.misnumbered_attempt, attempt, previous)
                if previous is not None:
                    previous.retry = reader.place
                    reader.report(results.inconsistent_retry, previous, "testCaseStarted")
        self.open[id] = self.all[id] = self.latest[case_id or id] = attempt

    def step_started(self, message: messages.TestStepStarted) -> None:
        time = self._clock.read(message.timestamp, "testStepStarted")
        attempt, id = self.open.get(message.test_case_started_id), message.test_step_id
        if attempt is None or (case := attempt.case) is None or id not in case.matches:
            self._stray_step(message, "testStepStarted")
            return
        started = attempt.started
        if id in started:
            self._unpaired(attempt, events.repeated_step("testStepStarted", id, attempt))
            return
        if (attempt.running or case.order[len(started)] != id) and attempt.disorder is None:
            span = self._reader.locate(("testStepStarted", "testStepId"))
            attempt.disorder = events.disorder(attempt, case, id, span)
        started.add(id)
        attempt.running[id] = Start(self._reader.place, time)

    def step_finished(self, message: messages.TestStepFinished) -> None:
        reader, result = self._reader, message.test_step_result
        time = self._clock.read(message.timestamp, "testStepFinished")
        status = self._clock.status_of(result, ("testStepFinished", "testStepResult"))
        attempt, id = self.open.get(message.test_case_started_id), message.test_step_id
        if attempt is None or (case := attempt.case) is None or id not in case.matches:
            self._stray_step(message, "testStepFinished")
            if (attempt := self.all.get(message.test_case_started_id)) is not None:
                self._record(attempt, status, result)
            return
        start = attempt.running.pop(id, None)
        if start is None:
            if id in attempt.started:
                self._unpaired(attempt, events.repeated_step("testStepFinished", id, attempt))
            else:
                self._unpaired(attempt, events.unstarted_step(id, attempt))
            attempt.started.add(id)
        elif time is not None and start.time is not None and time < start.time:
            reader.report(times.finish_before_start, "testStepFinished", time, start)

        matches = case.matches[id]
        if (status != "PASSED" or matches != 1) and matches is not None and self._ledger.has_any(Kind.STEP_DEFINITION):
            reader.report(results.status_contradicts_definitions, status, matches, case)
        if status != "PASSED" or attempt.halt is not None:
            is_hook = id in case.hooks
            if attempt.halt is not None and not is_hook and start is not None and attempt.disorder is None:
                reader.report(results.step_after_failure, status, *attempt.halt)
            if attempt.halt is None and status not in (None, "UNKNOWN") and not (is_hook and status == "SKIPPED"):
                attempt.halt = str(status), reader.place
            self._record(attempt, status, result)
        elif reader.protocol.major < _FLAG_MOVED:
            self._record(attempt, status, result)

    def _record(self, attempt: Attempt, status: str | None, result: messages.TestStepResult | None) -> None:
        if status is None:
            attempt.incomplete = True
        elif status != "PASSED":
            attempt.setbacks.setdefault(status, self._reader.place)
        if (flag := getattr(result, "will_be_retried", None)) is not None and not attempt.will_be_retried:
            self._flag_retry(attempt, flag, ("testStepFinished", "testStepResult", "willBeRetried"))

    def _flag_retry(self, attempt: Attempt, flag: bool, path: Path) -> None:
        attempt.will_be_retried = flag
        attempt.retry_flag = self._reader.locate(path) if flag else None

    def case_finished(self, message: messages.TestCaseFinished) -> None:
        reader, id = self._reader, message.test_case_started_id
        time = self._clock.read(message.timestamp, "testCaseFinished")
        attempt = self.open.pop(id, None)
        if attempt is None:
            if (over := self._attempt(id, "testCaseFinished")) is not None and over.end is not None:
                self._unpaired(over, events.repeated("testCaseFinished", over.end))
            return
        attempt.end, self._may_lack_a_start = reader.place, False
        if message.will_be_retried is not None:
            self._flag_retry(attempt, message.will_be_retried, ("testCaseFinished", "willBeRetried"))
        if time is not None and attempt.start.time is not None and time < attempt.start.time:
            reader.report(times.finish_before_start, "testCaseFinished", time, attempt.start)
        if attempt.retry is not None:
            reader.report(results.inconsistent_retry, attempt, "testCaseFinished")
        if attempt.running:
            self._unpaired(attempt, events.unfinished_step(attempt))
        if self._is_whole(attempt) and attempt.case is not None:
            if attempt.disorder is not None or len(attempt.started) < len(attempt.case.order):
                reader.report(events.irregular_steps, attempt, attempt.case)
            for span in attempt.early_attachments or ():
                self._outside_its_step(attempt, span, "before its step")
        else:
            attempt.incomplete = True
        attempt.started, attempt.running, attempt.disorder = _NO_STEPS, _NONE_RUNNING, None

    def attach(self, key: str, id: str, step: str | None) -> None:
        if not self._ledger.refer(Kind.ATTEMPT, id, (key, "testCaseStartedId")) or id not in self.all:
            return
        attempt = self.all[id]
        if (step and not self._is_own_step(attempt, step, key)) or not self._is_whole(attempt):
            return
        if attempt.end is not None:
            where = "after its attempt", "which finishes here", attempt.end
            self._reader.report(attachments.stray_attachment, (key,), *where)
        elif step and step not in attempt.started:
            attempt.early_attachments = attempt.early_attachments or []
            attempt.early_attachments.append(self._reader.locate((key,)))
        elif step and step not in attempt.running:
            self._outside_its_step(attempt, (key,), "after its step")

    def _outside_its_step(self, attempt: Attempt, at: At, when: str) -> None:
        self._reader.report(attachments.stray_attachment, at, when, "the attempt starts here", attempt.start.place)

    def last_of_each_case(self) -> list[Attempt]:
        """Leave out an attempt whose retry may be among what could not be read."""
        return [
            each for each in self.latest.values() if not (each.will_be_retried and each.start.place < self.last_gap)
        ]

    def close(self) -> None:
        """The run has finished."""
        for attempt in self.open.values():
            if not attempt.damaged and attempt.start.place > self._last_lost_finish:
                problem = events.unfinished(Kind.ATTEMPT, attempt.id, attempt.start.place)
                self._reader.report(events.unpaired_event, problem)
            attempt.damaged = attempt.incomplete = True
        for attempt in self.latest.values():
            if attempt.will_be_retried and attempt.start.place > self.last_gap:
                self._reader.report(results.inconsistent_retry, attempt, "testRunFinished")

    def _stray_step(self, message: _StepEvent, key: str) -> None:
        """Say why the event of a step cannot be followed, unless that has been said."""
        attempt = self._attempt(message.test_case_started_id, key)
        if attempt is None:
            return
        if self._is_own_step(attempt, message.test_step_id, key) and attempt.end is not None:
            self._unpaired(attempt, events.belated(key, attempt.end))
        attempt.damaged |= attempt.case is not None

    def _attempt(self, id: str | None, key: str) -> Attempt | None:
        if not self._ledger.refer(Kind.ATTEMPT, id, (key, "testCaseStartedId")):
            self.lose(key)
            if self._may_lack_a_start and (key == "testStepStarted" or not self.open):
                self._may_lack_a_start = False
                self._ledger.lose(Kind.ATTEMPT)
        return self.all.get(id)

    def _is_own_step(self, attempt: Attempt, id: str | None, key: str) -> bool:
        ledger, path = self._ledger, (key, "testStepId")
        if attempt.case is None:
            if attempt.case_id and ledger.find(Kind.TEST_CASE, attempt.case_id) is None:
                ledger.refer(Kind.TEST_STEP, id, path, part_of=(Kind.TEST_CASE, attempt.case_id))
            return key in ("testStepStarted", "testStepFinished")
        if id in attempt.case.matches:
            return True
        owner = ledger.find(Kind.TEST_STEP, id) if ledger.refer(Kind.TEST_STEP, id, path) else None
        # An attempt that names the wrong test case has only foreign steps, and is one fault.
        if owner is not None and (attempt.id, owner.place) not in self._foreign:
            self._foreign.add((attempt.id, owner.place))
            self._reader.report(ids.foreign_step, id, path, owner, attempt.case.place)
        return False

    def _is_whole(self, attempt: Attempt) -> bool:
        return not attempt.damaged and attempt.start.place > self.last_gap

    def _unpaired(self, attempt: Attempt, problem: Problem) -> None:
        if self._is_whole(attempt):
            self._reader.report(events.unpaired_event, problem)
        attempt.damaged = True


# Shared by all finished attempts, to which no step is ever added.
_NO_STEPS: set[str] = set()
_NONE_RUNNING: dict[str, Start] = {}
