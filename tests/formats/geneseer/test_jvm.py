"""Java itself reads what speclint writes, and the reverse."""

import io
import shutil
import subprocess
from pathlib import Path

import pytest

import speclint
from speclint.formats import geneseer
from speclint.formats.geneseer import TestResult as Result
from support import cli

pytestmark = pytest.mark.skipif(
    not (shutil.which("java") and shutil.which("javac")), reason="needs a JDK: java and javac are not on the PATH"
)

AWKWARD = "\0 é € 😀 \ud800"


@pytest.fixture(scope="module")
def peer(tmp_path_factory):
    classes = tmp_path_factory.mktemp("classes")
    if subprocess.run(["javac", "-version"], capture_output=True).returncode:
        pytest.skip("needs a JDK: javac is only a placeholder")
    subprocess.run(["javac", "-d", classes, Path(__file__).with_name("Peer.java")], check=True)
    return ["java", "-cp", str(classes), "net.ssehub.program_repair.geneseer.evaluation.Peer"]


def test_a_conversation(peer, tmp_path):
    with geneseer.Driver([*peer, "drive"], record=tmp_path) as driver:
        assert driver.heartbeat() == driver.heartbeat() == "alive"
        for _ in range(2):
            assert driver.run_class("Cart") == [
                Result(test_class="Cart", test_method="adds"),
                Result(test_class="Cart", test_method="removes", failure_stacktrace=AWKWARD * 5000),
            ]
            assert driver.run_method("é" * 70_000, AWKWARD) == Result(test_class="é" * 70_000, test_method=AWKWARD)
        assert driver.run_method("Cart", "other") is None
    assert {each.rule for each in driver.report.findings} == {"geneseer/unpaired-surrogate", "geneseer/null-reply"}
    assert driver.report == speclint.validate(tmp_path)


def test_other_lists_load_like_an_array_list(peer):
    with geneseer.Driver([*peer, "drive"]) as driver:
        results = driver.run_class("Cart")
        for name in ("Linked", "Fixed", "Wrapped", "Viewed"):
            assert [each.test_method for each in driver.run_class(name)] == [each.test_method for each in results]
        assert driver.run_class("Stack") == []


def test_java_reads_dumped_replies(peer):
    failed = Result(test_class="A", test_method=None, failure_message=AWKWARD, failure_stacktrace=AWKWARD * 5000)
    replies = ["alive", [failed, Result(test_class="A", test_method="f")], [], None, failed, "alive"]
    file = io.BytesIO()
    geneseer.dump(replies, file)
    echoed = subprocess.run([*peer, "echo"], input=file.getvalue(), capture_output=True, check=True, timeout=60).stdout
    assert list(geneseer.load(io.BytesIO(echoed))) == replies
    assert echoed == file.getvalue()


def test_other_classes_are_stepped_over_and_a_death_is_explained(peer):
    names = ["Linked", "Fixed", "Wrapped", "Viewed", "Stack", "Foreign", "Cart", "Missing"]
    flags = [f"--class={name}" for name in names]
    found = cli("probe", "geneseer", *flags, "--output-format", "json", "--", *peer, "drive").json["findings"]
    death, *rest = [each for each in found if each["severity"] != "info"]
    assert [each["rule"] for each in rest] == [*["geneseer/unsupported-list"] * 5, "geneseer/schema"]
    assert "exited with status 1" in death["message"]
    assert "ClassNotFoundException: Missing" in death["message"]
