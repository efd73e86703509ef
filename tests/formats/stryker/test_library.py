import io
import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import speclint
from formats.stryker.examples import complete
from reports import ERROR, SOUND, WARNING, report
from speclint.formats import stryker
from support import write

awkward = st.sampled_from(["yes", "010", "", "a\r\nb", "\x1b[0m", "\u2028", "😀", "\ud83d", '<"+"']) | st.text(
    max_size=5
)


def load(text, **options):
    return stryker.load(io.BytesIO(text.encode()), **options)


def dumped(model):
    file = io.BytesIO()
    stryker.dump(model, file)
    return json.loads(file.getvalue())


def test_models_are_typed_and_keep_unknown_properties():
    model = load(report({"duration": 5, "x": None}, thresholds={"high": 80.0, "low": 60, "break": None}))
    mutant = model.files["a.js"].mutants[0]
    assert (mutant.mutator_name, mutant.status, mutant.killed_by) == ("Arithmetic", stryker.MutantStatus.KILLED, None)
    assert (type(mutant.duration), type(model.thresholds.high)) == (int, int)
    assert (mutant.extra, model.thresholds.extra) == ({"x": None}, {"break": None})


@given(awkward, awkward, awkward)
def test_nothing_is_lost_or_added(name, text, key):
    mutant = {"id": text, "replacement": text, "coveredBy": [], f"x{key}": {key: [text, None, 1.5]}}
    data = complete({"files": {name: {"mutants": [mutant]}}, "config": {key: text}})
    model = load(json.dumps(data))
    assert dumped(model) == data
    assert load(json.dumps(dumped(model))) == model


def test_a_page_gives_the_same_model():
    text = report({"replacement": "a < b"})
    assert load("<html><script>app.report = " + text.replace("<", '<"+"') + "</script>") == load(text)


def test_only_errors_stop_a_load():
    assert load(WARNING).files["a.js"].mutants[0].duration == -1
    with pytest.raises(speclint.ValidationError, match=r'1 error\n  <stream>:15:21: error.*did you mean "Killed"'):
        load(ERROR, check=False)


def test_without_checks_only_the_shape_counts():
    text = json.dumps(complete({"files": {"s/a": {}, "s\\a": {}}}))
    with pytest.raises(speclint.ValidationError) as caught:
        load(text)
    assert [each.rule for each in caught.value.findings] == ["stryker/colliding-file-keys"]
    assert list(load(text, check=False).files) == ["s/a", "s\\a"]


@pytest.mark.parametrize(
    ("name", "value"), [*(("high", value) for value in (101, None, "80", math.nan, object())), ("extra", None)]
)
def test_an_invalid_model_leaves_the_old_file_whole(name, value, here):
    model = stryker.load(path := write("report.json", SOUND))
    setattr(model.thresholds, name, value)
    with pytest.raises(speclint.ValidationError):
        stryker.dump(model, path)
    assert (path.read_text(), len(list(here.iterdir()))) == (SOUND, 1)


@pytest.mark.parametrize(
    ("statuses", "score", "of_covered"),
    [
        ("Killed Killed Timeout Survived NoCoverage NoCoverage CompileError RuntimeError Ignored Pending", 50, 75),
        ("NoCoverage", 0, 0),
        ("Ignored", math.nan, math.nan),
    ],
)
def test_scores(statuses, score, of_covered):
    metrics = stryker.metrics(load(report(*({"status": status} for status in statuses.split()))))
    assert (metrics.mutation_score, metrics.mutation_score_of_covered_code) == pytest.approx(
        (score, of_covered), nan_ok=True
    )
    assert (metrics.total, metrics.invalid) == (len(statuses.split()), statuses.count("Error"))
    assert metrics.counts[stryker.MutantStatus.KILLED] == statuses.count("Killed")


def test_one_file_has_its_own_score():
    files = {"a": {"mutants": [{}]}, "b": {"mutants": [{"status": "Survived"}]}}
    model = load(json.dumps(complete({"files": files})))
    assert [stryker.metrics(scope).mutation_score for scope in (model, *model.files.values())] == [50, 100, 0]
