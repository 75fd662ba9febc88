"""`view` and its JSON routes. tests/web drives the pages themselves."""

import contextlib
import json
import os
import re
import signal
import struct
from pathlib import Path

from harness import (
    SINGLE,
    agents,
    http,
    log_size,
    misfit,
    play,
    report,
    snapshot,
    started,
    unoref,
    wait_for,
)

THREE = agents("builtin:careful", "builtin:random", misfit("illegal"))


@contextlib.contextmanager
def viewing(folder="run"):
    with started("view", folder, "--http 127.0.0.1:0 --json") as process:
        yield json.loads(process.stdout.readline())["http"] + "/api/tournaments/local"


def loaded(url):
    wait_for(lambda: not http(url)["loading"])
    return http(url)


def every_match(url, query=""):
    matches, token = [], "0"
    while token:
        page = http(f"{url}/matches?page_token={token}&{query}")
        matches, token = matches + page["matches"], page["next_page_token"]
    return matches


def test_the_tournament_agrees_with_the_summary_and_the_list():
    summary = play("--matches 12", THREE)
    with viewing() as url:
        tournament = loaded(url)
        for row in tournament["standings"]:
            del row["rated"], row["close_to_previous"]
        assert {key: tournament[key] for key in summary} == summary
        for flags, query in [
            ("", "page_size=5"),
            ("--faults", "faults=true&page_size=1"),
            ("--faults", "fault=illegal&rated=true"),
            ("--agent random --lost", "agent=random&lost=true"),
        ]:
            assert every_match(url, query) == report("matches run", flags)["matches"]
        assert every_match(url, "fault=timeout") == []
        matrix = tournament["head_to_head"]
        i, j = map(matrix["agents"].index, ("random", "careful"))
        assert matrix["met"][i][j] == len(every_match(url, "agent=random&opponent=careful")) == 6
        assert matrix["ahead"][j][i] == len(
            every_match(url, "agent=random&opponent=careful&lost=1")
        )


def test_a_search_goes_on_through_many_segments_before_and_after_they_are_read():
    play("--matches 40000", SINGLE, agents("builtin:careful", "builtin:random"))
    with viewing() as url:
        assert http(f"{url}/matches?faults=true") == {"matches": [], "next_page_token": "4096"}
        assert [
            m["match"] for m in http(f"{url}/matches?page_token=8191&page_size=2")["matches"]
        ] == [
            8192,
            8193,
        ]
        assert loaded(url)["finished"] == 40000
        assert every_match(url, "faults=true") == []


def test_stages_have_their_tables_scores_and_byes():
    play("--format knockout --matches 4", THREE)
    with viewing() as url:
        first, final = loaded(url)["stages"]
    assert first["byes"] == ["careful"]
    assert first["tables"] == [
        {"agents": ["random", "misfit"], "scores": [8, 0], "first_match": 1, "last_match": 4}
    ]
    assert (final["byes"], sorted(final["tables"][0]["agents"])) == ([], ["careful", "random"])


def test_moments_hold_every_event_and_decision_of_the_replay():
    play("--rules party --seats 3 --matches 1", THREE)
    steps = report("replay run --match 1")["steps"]
    with viewing() as url:
        outline = http(f"{url}/matches/1")
        pages = range(-(-outline["moments"] // 250))
        moments = [m for p in pages for m in http(f"{url}/matches/1/moments?page={p}")["moments"]]
        http(f"{url}/matches/1/moments?page={len(pages)}", 404)
    assert [moment["moment"] for moment in moments] == list(range(outline["moments"]))
    told = [
        (step["event"],)
        if "event" in step
        else (step["seat"], moment["hands"][step["seat"]], step["answer"])
        for moment in moments
        for step in moment["events"] + moment["decisions"]
    ]
    assert told == [
        (s["event"],) if "event" in s else (s["seat"], s["hand"], s["answer"]) for s in steps
    ]
    assert all([d["seat"] for d in m["decisions"]] == m["asked"] for m in moments)
    faults = [mark for mark in outline["marks"] if mark["kind"] == "fault"]
    assert len(faults) == 10
    answers = [decision for moment in moments for decision in moment["decisions"]]
    reasons = [[step["reason"] for step in each if "fault" in step] for each in (answers, steps)]
    assert reasons[0] == reasons[1]
    for mark in faults:
        decisions = moments[mark["moment"]]["decisions"]
        assert [d["seat"] for d in decisions if d.get("fault") == "illegal"] == [mark["seat"]]
    for number, played in enumerate(outline["rounds"], 1):
        assert moments[played["moment"]]["events"][0]["kind"] == "round_began"
        assert moments[played["moment"]]["round"] == number


def test_no_route_shows_a_match_whose_deal_is_in_play_or_the_secret():
    unoref("secret key")
    table = agents("builtin:careful", "builtin:random")
    unoref("run --out run --secret-file key --paired --matches 4 --concurrency 1", table)
    # As if the referee had been killed after three matches.
    segment, header = Path("run/matches-00000.unolog"), Path("run/run.unolog")
    data, end = segment.read_bytes(), 0
    while struct.unpack_from("<i", data, end + 4)[0] < 4:
        end += 21 + struct.unpack_from("<I", data, end)[0]
    segment.write_bytes(data[:end])
    header.write_bytes(header.read_bytes()[:-1])
    with viewing() as url:
        assert [match["match"] for match in every_match(url)] == [1, 2]
        for route in ("3", "3/moments", "4"):
            assert "still in play" in http(f"{url}/matches/{route}", 404)["error"]
        tournament = loaded(url)
        assert (tournament["complete"], tournament["seal"]) == (False, "")
        assert Path("key").read_text().strip() not in json.dumps(tournament)
        summary = report("resume run")
        assert len(every_match(url)) == 4
        assert loaded(url)["seal"] == summary["seal"]


def test_it_follows_a_run_to_the_same_standings():
    slow = agents("cmd:unoref agent careful --delay 100us", "builtin:random")
    with started("compare --out run --elo1 40 --json", slow[1::2]) as run:
        wait_for(log_size)
        with viewing() as url:
            wait_for(lambda: http(url)["complete"])
            assert http(url)["digest"] == json.loads(run.stdout.read())["digest"]


def test_a_run_is_stopped_while_no_referee_plays_it():
    with started("run --out run --matches 100000000", agents("builtin:careful", "builtin:search")):
        wait_for(log_size)
    with viewing() as url:
        assert loaded(url)["stopped"]
        with started("resume run"):
            wait_for(lambda: not http(url)["stopped"])


def test_a_bad_request_gets_an_error_that_says_why():
    play("--matches 2", agents("builtin:careful", "builtin:random"))
    Path("private").write_text("not for the web")
    with viewing() as url:
        root = url.split("/api")[0]
        for route, status, message in [
            ("/matches/3", 404, "there is no match 3"),
            ("/matches/0", 404, "there is no match '0'"),
            ("/matches/99999999999", 404, "there is no match"),
            ("/matches/1/else", 404, "there is no page"),
            ("/matches?agent=carful", 400, "did you mean 'careful'?"),
            ("/matches?lost=true", 400, "needs an agent"),
            ("/matches?fault=timeouts", 400, "did you mean 'timeout'?"),
            ("/matches?page_size=501", 400, "page_size: '501'"),
            ("/matches/1/moments?page=-1", 400, "page: '-1'"),
            ("x", 404, "there is no tournament 'localx'"),
        ]:
            assert message in http(url + route, status)["error"]
        for path in ("/run.unolog", "/../private", "/%2e%2e/private", "/agents/random.log"):
            assert "there is no page" in http(root + path, 404)["error"]
        http(url, 405, method="DELETE")
        http(url, 403, Host="elsewhere.example")
        assert "<script" in http(root, Host="localhost")
        taken = unoref("view run --http", root.removeprefix("http://"), status=3)
        assert "cannot listen" in taken.stderr
    with started("view run --http 0") as process:
        assert process.stdout.readline().startswith("http://127.0.0.1:")
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130


def test_an_offline_file_keeps_notes_as_text_and_only_what_its_seat_knew():
    play("--matches 2", agents(misfit("notes"), "builtin:random"))

    def moments(flags):
        unoref("replay run --match 1 --html match.html", flags)
        blocks = re.findall(r'page=\d+">(.*?)</script>', Path("match.html").read_text())
        assert not any("<" in block for block in blocks)
        return [moment for block in blocks for moment in json.loads(block)["moments"]]

    assert any("<b>" in d.get("note", "") for moment in moments("") for d in moment["decisions"])
    for moment in moments("--seat 1"):
        assert moment["hands"][0] is None
        assert {decision["seat"] for decision in moment["decisions"]} <= {1}
        for event in moment["events"]:
            if event["kind"] in ("dealt", "drew") and event["seat"] == 0:
                assert " card" in event["text"]


def test_a_second_look_at_a_large_run_comes_from_a_cache_that_notices_any_change():
    play("--matches 16000", SINGLE, agents("builtin:careful", "builtin:random"))
    before = snapshot("run")
    with viewing() as url:
        first = loaded(url)
        lost = http(f"{url}/matches?agent=careful&lost=true")
    (entry,) = Path("cache/unoref/standings").iterdir()
    kept = entry.stat().st_mtime_ns
    with viewing() as url:
        assert http(url) == first
        assert http(f"{url}/matches?agent=careful&lost=true") == lost
    # It would have been written again, had the log been read.
    assert entry.stat().st_mtime_ns == kept
    assert snapshot("run") == before

    whole = entry.read_bytes()
    entry.write_bytes(whole.replace(b"careful", b"cheated"))
    with viewing() as url:
        assert loaded(url) == first
    assert entry.read_bytes() == whole

    segment = Path("run/matches-00000.unolog")
    times = segment.stat()
    damaged = bytearray(segment.read_bytes())
    damaged[1000] ^= 1
    segment.write_bytes(damaged)
    os.utime(segment, ns=(times.st_atime_ns, times.st_mtime_ns))
    unoref("verify run", status=1)
    with viewing() as url:
        assert "matches-00000.unolog" in str(http(url, status=500))
