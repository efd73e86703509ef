"""One run, as its messages tell it. It keeps ids and places, never text, so memory does not follow the bytes."""

from collections.abc import Callable
from typing import Any

from speclint.core.problems import Problem
from speclint.formats.cucumber.attempts import Attempts
from speclint.formats.cucumber.ledger import Ledger
from speclint.formats.cucumber.plan import Plan
from speclint.formats.cucumber.reader import AnyReader
from speclint.formats.cucumber.rules import attachments, events, runs, times, versions
from speclint.formats.cucumber.subjects import Kind, Place, Start
from speclint.formats.cucumber.timing import Clock
from speclint_generated.cucumber import lenient as messages

_OF_AN_ATTEMPT = {"testCaseStarted", "testStepStarted", "testStepFinished", "testCaseFinished"}
_OF_A_HOOK = {"testRunHookStarted", "testRunHookFinished"}
EVENTS = {*_OF_AN_ATTEMPT, *_OF_A_HOOK, "attachment", "externalAttachment", "suggestion", "testRunFinished"}

_DEFINED_BY = {
    "source": Kind.SOURCE,
    "gherkinDocument": Kind.DOCUMENT,
    "pickle": Kind.PICKLE,
    "stepDefinition": Kind.STEP_DEFINITION,
    "hook": Kind.HOOK,
    "testCase": Kind.TEST_CASE,
    "testRunStarted": Kind.RUN,
    "testRunHookStarted": Kind.RUN_HOOK,
    "testCaseStarted": Kind.ATTEMPT,
}
_GLUE = ("stepDefinition", "hook")
_GHERKIN = ("source", "gherkinDocument", "pickle")
# The definitions that producers write straight after each type of message.
_FOLLOWERS = {
    "meta": ("source", *_GLUE),
    "source": ("source", "gherkinDocument"),
    "gherkinDocument": _GHERKIN,
    "pickle": (*_GHERKIN, *_GLUE, "testCase"),
    **dict.fromkeys(("parameterType", "undefinedParameterType", *_GLUE), (*_GLUE, "source", "testCase")),
    "testRunStarted": ("source", "testCase", "testRunHookStarted"),
    "testRunHookFinished": ("testCase", "testRunHookStarted"),
    "testCase": ("testCase",),
}


class Story:
    def __init__(self, reader: AnyReader) -> None:
        self.first_place = reader.place
        self.has_meta = False
        self.is_over = False
        self.is_cut = False
        self.unreadable: Place | None = None  # the last line that might have been any message
        self._junk: Place | None = None  # the last line that is either noise or all that is left of a message
        self._reader = reader
        self._protocol = reader.protocol
        self._ledger = Ledger(reader)
        self._clock = Clock(reader)
        self._plan = plan = Plan(reader, self._ledger)
        self._attempts = attempts = Attempts(reader, self._ledger, plan, self._clock)
        self._start: Start | None = None
        self._is_start_implied = False
        self._end: Place | None = None
        self._open_hooks: dict[str | None, Start] = {}
        self._hook_ends: dict[str | None, Place] = {}
        self._hook_setbacks: dict[str, Place] = {}
        self._has_excuse = False  # for a failure that no step accounts for, or for a run that never started
        self._has_lost_a_hook = False

        self.tell: dict[str, Callable[[Any], None]] = {
            "Meta": self._meta,
            "Source": plan.source,
            "GherkinDocument": plan.document,
            "ParseError": self._excuse,
            "Pickle": plan.pickle,
            "StepDefinition": plan.step_definition,
            "Hook": plan.hook,
            "ParameterType": plan.parameter_type,
            "UndefinedParameterType": self._excuse,
            "Suggestion": plan.suggestion,
            "TestCase": plan.test_case,
            "TestRunStarted": self._run_started,
            "TestRunHookStarted": self._hook_started,
            "TestRunHookFinished": self._hook_finished,
            "TestCaseStarted": self._case_started,
            "TestStepStarted": attempts.step_started,
            "TestStepFinished": attempts.step_finished,
            "TestCaseFinished": attempts.case_finished,
            "TestRunFinished": self._run_finished,
            "Attachment": self._attachment,
            "ExternalAttachment": self._external_attachment,
        }
        """What takes each type of message, by the name of the type."""

    @property
    def is_running(self) -> bool:
        return self._start is not None and not self.is_over

    def lose(self, key: str) -> None:
        """Note a message that could not be read, so that nothing is blamed on its absence."""
        if key in _DEFINED_BY:
            self._ledger.lose(_DEFINED_BY[key])
        if key in _OF_AN_ATTEMPT:
            self._attempts.lose(key)
        elif key in _OF_A_HOOK:
            self._has_lost_a_hook = True
        elif key == "meta":
            self.has_meta = True
        elif key == "testRunStarted" and self._start is None:
            self._start, self._is_start_implied = Start(self._reader.place, None), True
        elif key == "testRunFinished":
            self.is_over = True
        elif key == "parseError":
            self._has_excuse = True

    def lose_unknown(self, after: str) -> None:
        """Note junk that may stand in place of a message. It excuses only what is usually at such a place."""
        self._junk = self._reader.place
        for key in _FOLLOWERS.get(after, ()):
            self._ledger.lose(_DEFINED_BY[key])
        if after == "testCaseFinished" and self._plan.cases.keys() <= self._attempts.latest.keys():
            self._ledger.lose(Kind.TEST_CASE)  # some producers write each one just before it runs
        if after == "testCaseFinished" and not self._attempts.open:
            self._ledger.lose(Kind.RUN_HOOK)
        self._has_lost_a_hook |= bool(self._open_hooks)
        self._attempts.lose_unknown()

    def close(self, last: Place) -> None:
        """The stream has ended, or another run begins. `last` is this one's last message."""
        reader = self._reader
        self._ledger.close()
        if not self.has_meta and not self.is_cut:
            reader.report(versions.missing_meta, self._protocol, self.first_place)
        if self.is_over or self.is_cut or self.unreadable == last or (self._junk == last and not self._attempts.open):
            return
        if self._start is not None:
            reader.report(runs.truncated_run, last, self._start, self._attempts.open.values())
        elif self.has_meta and not self._has_excuse:
            reader.report(runs.missing_run, last)

    def _meta(self, meta: messages.Meta) -> None:
        if not self.has_meta and (self._start is not None or self._ledger.has_any_but(Kind.RUN)):
            self._reader.report(versions.late_meta, self.first_place)
        self._reader.report(versions.unknown_protocol, meta.protocol_version, self._reader.protocol)
        self.has_meta = True

    def _excuse(self, message: object) -> None:
        self._has_excuse = True

    def _run_started(self, message: messages.TestRunStarted) -> None:
        start = Start(self._reader.place, self._clock.read(message.timestamp, "testRunStarted"))
        if self._start is None or self._is_start_implied:
            self._start, self._is_start_implied = start, False
        else:
            self._unpaired(events.repeated("testRunStarted", self._start.place))
        if message.id and self._ledger.find(Kind.RUN, message.id) is None:
            self._ledger.define(Kind.RUN, message.id, "testRunStarted", message)
        elif ("testRunStarted", "id") in self._reader.faulty:
            self._ledger.lose(Kind.RUN)

    def _require_running(self, key: str) -> None:
        if self._start is None:
            if self._junk is None:
                self._unpaired(events.before_the_run(key))
            self._start, self._is_start_implied = Start(self._reader.place, None), True
            self._ledger.lose(Kind.RUN)
        elif self._end is not None:
            self._unpaired(events.after_the_run(key, self._end))

    def _case_started(self, message: messages.TestCaseStarted) -> None:
        self._require_running("testCaseStarted")
        self._attempts.case_started(message)

    def _hook_started(self, message: messages.TestRunHookStarted) -> None:
        key, ledger = "testRunHookStarted", self._ledger
        self._require_running(key)
        start = Start(self._reader.place, self._clock.read(message.timestamp, key))
        if ledger.define(Kind.RUN_HOOK, message.id, key, message):
            if not self._is_start_implied:
                ledger.refer(Kind.RUN, message.test_run_started_id, (key, "testRunStartedId"))
            self._plan.use_hook(message.hook_id, (key, "hookId"))
            if message.id and not ledger.is_awaited(Kind.RUN_HOOK, message.id):
                self._open_hooks[message.id] = start

    def _hook_finished(self, message: messages.TestRunHookFinished) -> None:
        key, id, reader = "testRunHookFinished", message.test_run_hook_started_id, self._reader
        time, status = self._clock.read(message.timestamp, key), self._clock.status_of(message.result, (key, "result"))
        if status is None:
            self._has_excuse = True
        elif status != "PASSED":
            self._hook_setbacks.setdefault(status, reader.place)
        if (start := self._open_hooks.pop(id, None)) is not None:
            self._hook_ends[id] = reader.place
            reader.report(times.finish_before_start, key, time, start)
        elif not self._ledger.refer(Kind.RUN_HOOK, id, (key, "testRunHookStartedId")):
            self._has_lost_a_hook = True
        elif id in self._hook_ends:
            self._unpaired(events.repeated(key, self._hook_ends[id]))

    def _run_finished(self, message: messages.TestRunFinished) -> None:
        key, reader, attempts = "testRunFinished", self._reader, self._attempts
        time = self._clock.read(message.timestamp, key)
        if self._end is not None:
            self._unpaired(events.repeated(key, self._end))
            return
        self._require_running(key)
        self._end, self.is_over = reader.place, True
        if message.test_run_started_id:
            self._ledger.refer(Kind.RUN, message.test_run_started_id, (key, "testRunStartedId"))
        reader.report(times.finish_before_start, key, time, self._start)
        for id, start in () if self._has_lost_a_hook else self._open_hooks.items():
            self._unpaired(events.unfinished(Kind.RUN_HOOK, str(id), start.place))
        attempts.close()

        reader.report(runs.contradicted_success, message, attempts.last_of_each_case(), self._hook_setbacks)
        has_gaps = (
            attempts.last_gap >= 0 or self._has_lost_a_hook or bool(self._open_hooks) or self.unreadable is not None
        )
        if not (self._has_excuse or has_gaps or reader.protocol.is_protobuf or reader.faulty):
            reader.report(runs.unexplained_failure, message, attempts.all.values(), self._hook_setbacks)
        has_content = self.has_meta or self._has_excuse or has_gaps or self._ledger.has_any_but(Kind.RUN)
        if not (has_content or self._is_start_implied):
            reader.report(runs.empty_run, self._start)

    def _attachment(self, attachment: messages.Attachment) -> None:
        self._reader.report(attachments.invalid_base64, attachment)
        if attachment.test_run_started_id:
            self._ledger.refer(Kind.RUN, attachment.test_run_started_id, ("attachment", "testRunStartedId"))
        self._attach("attachment", attachment)

    def _external_attachment(self, attachment: messages.ExternalAttachment) -> None:
        self._attach("externalAttachment", attachment)

    def _attach(self, key: str, attachment: messages.Attachment | messages.ExternalAttachment) -> None:
        reader, ledger = self._reader, self._ledger
        attempt, step, hook = (
            attachment.test_case_started_id,
            attachment.test_step_id,
            attachment.test_run_hook_started_id,
        )
        self._clock.read(attachment.timestamp, key)
        reader.report(attachments.malformed_media_type, key, attachment.media_type)
        if attempt:
            self._attempts.attach(key, attempt, step)
        elif step:
            ledger.refer(Kind.TEST_STEP, step, (key, "testStepId"))
        if hook and ledger.refer(Kind.RUN_HOOK, hook, (key, "testRunHookStartedId")) and hook in self._hook_ends:
            end = self._hook_ends[hook]
            reader.report(attachments.stray_attachment, (key,), "after its hook", "which finishes here", end)
        elif not (attempt or hook) and self._end is not None:
            reader.report(attachments.stray_attachment, (key,), "after the run", "which finishes here", self._end)

    def _unpaired(self, problem: Problem) -> None:
        self._reader.report(events.unpaired_event, problem)
