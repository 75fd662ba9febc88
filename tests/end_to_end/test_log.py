"""Reading, replaying and auditing run folders."""

import fcntl
import json
import os
import shutil
from pathlib import Path

import pytest
import sceptic
from harness import ROOT, SINGLE, agents, keeps, play, report, snapshot, unoref

BUILTIN = agents("builtin:careful", "builtin:random")
SEGMENT = Path("run/matches-00000.unolog")
READERS = ["verify run", "standings run", "replay run --match 2", "resume run"]


def test_a_sceptic_redoes_the_deal_digest_and_seal_from_the_format_page():
    field = agents("builtin:careful", "builtin:random", "builtin:random")
    summary = play(field, "--seats 3 --matches 9 --beacon drand-1", SINGLE)
    run = sceptic.Run(Path("run"))
    for match in range(1, 10):
        steps = report("replay run --match", [match])["steps"]
        shown = {step["seat"]: step["cards"].split() for step in steps if step["kind"] == "dealt"}
        assert run.first_deal(match) == run.logged_hands(match) == shown
    assert run.commitment().hex() == summary["commitment"]
    assert run.digest_of_single_rounds().hex() == summary["digest"]
    assert run.seal().hex() == summary["seal"]


def test_a_log_of_format_version_1_opens_whole():
    shutil.copytree(ROOT / "tests/formats/v1", "run")
    outputs = json.loads(Path("run/outputs.json").read_text())
    for command, first_line in outputs.items():
        assert keeps(json.loads(unoref(command).stdout.splitlines()[0]), first_line), command
    expected = outputs["standings run --json"]
    assert report("verify run --seal", expected["seal"])["digest"] == expected["digest"]
    assert report("standings run") == expected
    assert "note: " in unoref("replay run --match 1").stdout


@pytest.mark.parametrize(
    "sample", ["swiss-0", "swiss-1", "swiss-1-three-seats", "knockout-0", "knockout-1"]
)
def test_each_revision_of_the_staged_formats_still_verifies(sample):
    shutil.copytree(ROOT / "tests/formats" / sample, "run")
    expected = json.loads(Path("run/standings.json").read_text())
    assert report("verify run --seal", expected["seal"])["complete"]
    assert keeps(report("standings run"), expected)
    if sample == "knockout-0":
        assert "by the order of entry" in unoref("standings run").stdout


def test_a_segment_that_is_a_broken_link_is_not_passed_over():
    shutil.copytree(ROOT / "tests/formats/v1", "run")
    Path("run/matches-00001.unolog").symlink_to("gone")
    for command in ("verify", "resume"):
        assert "cannot read run/matches-00001.unolog" in unoref(command, "run", status=2).stderr


def test_a_contest_is_checked_against_its_commitment_and_seal():
    commitment = json.loads(unoref("secret key").stdout)["commitment"]
    assert Path("key").stat().st_mode & 0o077 == 0
    assert "exists" in unoref("secret key", status=2).stderr
    done = unoref("run --secret-file key --beacon 4-8-15 --out run --json", BUILTIN)
    assert commitment in done.stderr
    summary = json.loads(done.stdout)
    verified = report("verify run --seal", summary["seal"].upper(), "--commitment", commitment)
    assert (verified["ok"], verified["beacon"]) == (True, "4-8-15")
    for flag in ("seal", "commitment"):
        failed = report(f"verify run --{flag}", "0" * 64, status=1)
        assert f"the {flag} is " in failed["problems"][0]["reason"]

    Path("saved").write_text("\ufeff" + Path("key").read_text().upper().strip() + "\r\n\r\n")
    again = "run --secret-file saved --beacon"
    assert report(again, "4-8-15", BUILTIN)["digest"] == summary["digest"]
    assert report(again, "16-23", BUILTIN)["digest"] != summary["digest"]


def test_an_unfinished_run_fails_only_against_a_seal_and_resume_seals_it():
    summary = play(BUILTIN)
    os.truncate("run/run.unolog", Path("run/run.unolog").stat().st_size - 1)
    assert report("verify run") | {"seal": 0} == report("verify run") | {
        "seal": 0,
        "complete": False,
    }
    assert (
        "unfinished"
        in report("verify run --seal", summary["seal"], status=1)["problems"][0]["reason"]
    )
    assert report("resume run")["digest"] == summary["digest"]
    assert report("verify run")["complete"]


def test_reading_a_run_changes_nothing_and_gives_its_summary():
    summary = play(BUILTIN)
    before = snapshot("run")
    for command in READERS:
        unoref(command)
    assert report("standings run") == report("resume run") == summary
    assert snapshot("run") == before


def test_damage_is_reported_with_its_place_and_never_repaired():
    play(BUILTIN, "--concurrency 1")
    data = bytearray(SEGMENT.read_bytes())
    second = 21 + int.from_bytes(data[:4], "little")
    data[second + 50] ^= 1
    SEGMENT.write_bytes(data)
    before = snapshot("run")
    reason = f"the frame at byte {second} fails its checksum"
    assert report("verify run", status=1)["problems"] == [
        {"file": SEGMENT.name, "match": 2, "event": 1, "reason": reason}
    ]
    for command in READERS[1:]:
        assert f"{SEGMENT.name}, match 2, event 1: {reason}" in unoref(command, status=2).stderr
    unoref("replay run --match 3")
    assert snapshot("run") == before


def test_a_finished_log_that_lost_its_tail_fails_and_can_be_resumed():
    summary = play(BUILTIN, "--concurrency 1")
    os.truncate(SEGMENT, SEGMENT.stat().st_size - 5)
    failed = report("verify run", status=1)
    assert (failed["complete"], failed["problems"][1]["match"]) == (False, 100)
    assert report("resume run")["digest"] == summary["digest"]


def test_foreign_oversized_and_newer_files_get_a_quick_message():
    play(BUILTIN)
    os.truncate(SEGMENT, 1 << 40)
    assert "is damaged" in report("verify run", status=1)["problems"][0]["reason"]
    SEGMENT.rename("run/other.unolog")
    assert report("verify run", status=1)["problems"][0]["file"] == "other.unolog"
    header = Path("run/run.unolog")
    for content, message in [
        (b"UNOLOG\x02\x00", "format version 2"),
        (b"PK\x03\x04", "not a unoref log"),
    ]:
        header.write_bytes(content)
        for command in READERS:
            assert message in unoref(command, status=2).stderr
    header.unlink()
    assert "not a run folder" in unoref("verify run", status=2).stderr


@pytest.mark.parametrize("seats", [2, 10])
def test_every_round_replays_as_a_case_that_the_judge_agrees_with(seats):
    play(
        agents(*["builtin:random", "builtin:careful"] * 5),
        f"--seats {seats} --rules party --matches 1",
    )
    cases = "".join(unoref("replay run --cases --match", [n]).stdout for n in range(1, 6))
    states = [json.loads(line) for line in unoref("judge -", input=cases).stdout.splitlines()]
    assert states == [json.loads(case)["expect"] for case in cases.splitlines()]
    assert all(state["prompt"] == "over" for state in states)
    assert seats == 2 or any(json.loads(case)["reshuffles"] for case in cases.splitlines())


def test_a_seats_replay_shows_no_other_hand():
    play(BUILTIN, "--matches 2")
    for step in report("replay run --match 1 --seat 1")["steps"]:
        if step.get("seat") != 1 and step["kind"] not in ("played", "turned_up"):
            assert not {"cards", "hand", "legal"} & step.keys()
    for line in unoref("replay run --match 1 --seat 1").stdout.splitlines():
        if line.startswith("  careful") and ("[" in line or "dealt" in line):
            assert line.endswith(("cards]", "card]", "dealt 7 cards"))


def test_matches_open_in_any_segment():
    assert play(BUILTIN, SINGLE, "--matches 8200")["matches"] == 8200
    for match in (4096, 4097, 8200):
        assert report("replay run --match", [match])["match"] == match
    assert "from 1 to 8200" in unoref("replay run --match 8201", status=2).stderr


def test_resume_puts_no_lock_in_a_folder_that_is_no_run_and_respects_that_of_version_0_1():
    os.mkdir("stray")
    unoref("resume stray", status=2)
    assert os.listdir("stray") == []
    play("--matches 2", agents("builtin:careful", "builtin:random"))
    folder = os.open("run", os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    assert "is locked" in unoref("resume run", status=2).stderr
    os.close(folder)
