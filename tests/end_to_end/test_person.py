"""`unoref play`, through the routes that its page uses."""

import contextlib
import json
import random
import re
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from harness import (
    PATIENCE,
    ROOT,
    SERVED,
    agents,
    decisions,
    http,
    keeps,
    log_size,
    report,
    started,
    unoref,
    wait_for,
)

PLAY = "play --seed test --out run"
CARD = re.compile(r"(?<![\w+])(?:[RGBY](?:\d|S|R|\+2)|W\+4|W)(?![\w+])")
PUBLIC = ("turned_up", "played", "cut")


class Seat:
    """Does what the page does, and keeps every response."""

    def __init__(self, process):
        self.process = process
        self.game = 0
        self.responses = []
        self.take_link()

    def take_link(self):
        self.links = json.loads(self.process.stdout.readline())["links"]
        self.origin, self.token = self.links[0].split("/#/?token=")
        self.game += 1

    def ask(self, route, status=200, method=None, **query):
        url = f"{self.origin}/api/{route}?{urlencode({'game': self.game} | query)}"
        self.responses.append(http(url, status, method=method, Authorization=self.bearer))
        return self.responses[-1]

    @property
    def bearer(self):
        return f"Bearer {self.token}"

    def post(self, verb, status=200, **query):
        return self.ask(f"play/{verb}", status, "POST", **query)

    def settled(self):
        """The state, once it has a question or the review."""
        wait_for(lambda: any(map(self.ask("play").get, ("question", "review"))))
        return self.responses[-1]

    def questions(self):
        while question := self.settled()["question"]:
            yield question

    def answer(self, question, answer=None, status=200):
        answer = question["legal"][0] if answer is None else answer
        return self.post("answer", status, moment=question["moment"], answer=answer)

    def finish(self):
        for question in self.questions():
            self.answer(question)
        return json.loads(self.process.stdout.readline())


@contextlib.contextmanager
def seated(*parts, address="127.0.0.1:0"):
    with started(*parts, "--json --http", [address]) as process:
        yield Seat(process)


def test_a_game_is_an_ordinary_run_that_ends_with_its_review():
    with seated(PLAY) as seat:
        review = seat.finish()
        assert seat.ask("play")["review"] == review
        assert review == report("review run --agent person")
        assert review["decisions"] > 0
        outline = seat.ask("tournaments/local/matches/1")
        assert (outline["agents"], len(outline["rounds"])) == (["person", "expert"], 3)
        assert report("verify run")["complete"]
        seat.process.send_signal(signal.SIGINT)
        assert seat.process.wait(PATIENCE) == 0
    assert report("resume run") == report("standings run")


def test_a_stale_doubled_or_illegal_answer_changes_nothing_and_says_why():
    with seated(PLAY, "--rounds 1") as seat:
        first = next(seat.questions())
        seat.answer(first)
        second = next(seat.questions())
        seat.answer(second)
        before, size = seat.settled(), log_size()
        question = before["question"]
        hand = question["view"]["hand"].split()
        absent = next(f"R{rank}" for rank in range(10) if f"R{rank}" not in hand)
        misfit = next(card for card in hand if f"play {card}" not in " ".join(question["legal"]))
        for answer, why in [
            (f"play {absent}", "the card is not in the hand"),
            (f"play {misfit}", "the card does not match"),
            ("catch", "does not allow that kind of answer"),
            ("timeout", "does not allow that kind of answer"),
            ("forfeit", "cannot be read"),
            ("", "cannot be read"),
            ("play \0\ufffd" * 999, "cannot be read"),
        ]:
            assert why in seat.answer(question, answer, 400)["error"]
        moment, legal = question["moment"], question["legal"][0]
        for status, query, why in [
            (409, {"moment": second["moment"]}, "answered that already"),
            (409, {"moment": first["moment"]}, "moved on"),
            (409, {"moment": moment + 1}, "not your turn"),
            (409, {"moment": moment, "game": 2}, "another game"),
            (400, {"moment": "x"}, "moment: 'x'"),
            (400, {}, "moment is required"),
        ]:
            assert why in seat.post("answer", status, answer=legal, **query)["error"]
        assert "POST" in seat.ask("play/answer", 405, moment=moment, answer=legal)["error"]
        assert "over" in seat.post("again", 409)["error"]
        assert (seat.settled(), log_size()) == (before, size)

        def click(_):
            url = f"{seat.origin}/api/play/answer?game=1&moment={moment}&answer=draw"
            request = Request(url, b"", {"Authorization": seat.bearer})
            try:
                with build_opener(ProxyHandler({})).open(request) as response:
                    return response.status
            except HTTPError as error:
                with error:
                    return error.status

        with ThreadPoolExecutor(8) as clicks:
            assert sorted(clicks.map(click, range(8))) == [200] + [409] * 7
        seat.finish()
        assert "game is over" in seat.answer(first, status=409)["error"]
    assert [row["illegal"] for row in report("standings run")["standings"]] == [0, 0]


@pytest.mark.parametrize("host", ["127.0.0.1", "0.0.0.0"])
def test_only_the_printed_link_takes_the_seat(host):
    with seated(PLAY, "--rounds 1", address=f"{host}:0") as seat:
        assert seat.origin.startswith("http://127.0.0.1:")
        assert all(link.endswith(seat.token) for link in seat.links)
        before = seat.settled()
        query = f"?game=1&moment={before['question']['moment']}&answer=draw&token={seat.token}"
        routes = {"play": "GET", "play/hint": "GET", "tournaments/local": "GET"}
        routes |= dict.fromkeys(["play/answer", "play/stop", "play/again"], "POST")
        near = seat.bearer[:-1] + ("1" if seat.bearer.endswith("0") else "0")
        for wrong in ("", "Bearer ", near, seat.bearer[:-1], seat.bearer + "0"):
            for route, method in routes.items():
                url = f"{seat.origin}/api/{route}{query}"
                assert "link" in http(url, 401, method=method, Authorization=wrong)["error"]
        # This is how a browser asks whether another site's page may send the token.
        http(f"{seat.origin}/api/play/answer{query}", 405, method="OPTIONS")
        named = {"Host": "laptop.example", "Authorization": seat.bearer}
        http(f"{seat.origin}/api/play", 403 if host == "127.0.0.1" else 200, **named)
        assert seat.settled() == before
        seat.finish()
        http(f"{seat.origin}/api/tournaments/local/matches/1", 401)
        stored = [file.read_bytes() for file in Path("run").iterdir()]
        assert not any(seat.token.encode() in data for data in stored)


def cards_in(value):
    return CARD.findall(json.dumps(value))


@pytest.mark.parametrize("rules", ["classic", "party"])
def test_no_response_has_a_hidden_card_or_the_secret_while_the_match_runs(rules):
    dice = random.Random(rules)
    sent = []
    with seated("play --seed test --out run --rounds 2 --seats 3 --rules", rules) as seat:
        for route in ("", "/matches", "/matches/1", "/matches/1/moments", "/matches/1/review"):
            seat.ask(f"tournaments/local{route}", 409, round=1)
        for number, question in enumerate(seat.questions()):
            if number % 10 == 0:
                hint = seat.ask("play/hint", moment=question["moment"])
                assert set(cards_in(hint)) <= set(question["view"]["hand"].split())
                assert hint["answers"][0]["chance"] >= hint["answers"][-1]["chance"]
            seat.answer(question, "play R0 G1", 400)
            seat.ask("play", **{"from": question["moment"] // 250 * 250})
            sent += seat.responses
            seat.responses.clear()
            seat.answer(question, dice.choice(question["legal"][:2]))
        pages = range((seat.ask("tournaments/local/matches/1")["moments"] + 249) // 250)
        route = "tournaments/local/matches/1/moments"
        truth = [moment for page in pages for moment in seat.ask(route, page=page)["moments"]]
    assert all(None not in moment["hands"] for moment in truth)
    assert not re.search("[0-9a-fA-F]{16}|[A-Za-z0-9+/]{20}|secret|seed", json.dumps(sent))

    for response in sent:
        if "answers" in response:
            continue
        rest = dict(response)
        for moment in rest.pop("moments", []):
            assert_seen_by_the_person(moment, truth[moment["moment"]])
        if question := rest.pop("question", None):
            view = question["view"]
            assert set(cards_in(question | {"view": view | {"discards": ""}})) <= set(
                view["hand"].split()
            )
        assert cards_in(rest) == []


def assert_seen_by_the_person(moment, truth):
    assert moment["hands"] == [truth["hands"][0], None, None]
    assert {decision["seat"] for decision in moment["decisions"]} <= {0}
    for event in moment["events"]:
        if event.get("seat") != 0 and event["kind"] not in PUBLIC:
            # A challenge's reason names the card that was covered.
            assert cards_in(event["text"].split(":")[0]) == [], event
    assert cards_in(moment | {"hands": 0, "events": 0, "decisions": 0}) == [truth["top"]]


def test_resume_goes_on_from_the_very_move_at_which_it_was_killed():
    flags = ["--seed", "test", "--rounds", "1", "--rules", "party", "--seats", "3"]
    with seated("play --out whole", flags) as seat:
        seat.finish()
    with seated("play --out run", flags) as seat:
        tokens, before = [seat.token], seat.settled()
    for _ in range(3):
        with seated("resume run") as seat:
            assert seat.token not in tokens
            tokens.append(seat.token)
            assert seat.settled() == before
            seat.answer(before["question"])
            before = seat.settled()
        assert not report("verify run")["complete"]
    with seated("resume run") as seat:
        seat.finish()
    assert report("verify run")["digest"] == report("verify whole")["digest"]


def test_bots_keep_their_clock_while_the_person_has_none():
    slow = "slow=cmd:unoref agent random --delay 40ms"
    flags = "--rounds 1 --rules party --move-time 20ms"
    with seated(PLAY, flags, agents(slow, SERVED, "builtin:search")) as seat:
        question = next(seat.questions())
        # Five times what a bot would have.
        with pytest.raises(subprocess.TimeoutExpired):
            seat.process.wait(0.1)
        assert seat.settled()["question"] == question
        seat.finish()
    timeouts = {row["agent"]: row["timeouts"] for row in report("standings run")["standings"]}
    assert timeouts["slow"] > 0
    assert timeouts["person"] == 0
    assert report("verify run")["complete"]


def test_the_person_is_asked_unless_they_could_only_pass():
    with seated(PLAY, "--rounds 1 --rules party --seats 3") as seat:
        asked = []
        for question in seat.questions():
            asked.append(question["legal"])
            seat.answer(question)
    every = [step["legal"] for step in decisions("run", 1, "person")]
    assert asked == [legal for legal in every if legal != ["pass"]] != every


def test_another_game_has_a_folder_and_cards_of_its_own_and_can_be_left():
    with seated(PLAY, "--rounds 1") as seat:
        dealt = seat.settled()["moments"][0]["hands"]
        seat.finish()
        first = seat.ask("tournaments/local/matches/1/review", round=1)
        seat.post("again")
        seat.take_link()
        assert seat.settled()["moments"][0]["hands"] != dealt
        seat.ask("tournaments/local/matches/1", 409)
        seat.finish()
        assert seat.ask("tournaments/local/matches/1/review", round=1) != first
        seat.post("again")
        seat.take_link()
        with contextlib.suppress(OSError):
            seat.post("stop")
        assert seat.process.wait(PATIENCE) == 0
        assert "To go on: unoref resume run-3" in seat.process.stderr.read()
    assert [report("verify", run)["complete"] for run in ("run", "run-2", "run-3")] == [
        True,
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("flags", "names", "rounds"),
    [
        ("--agent builtin:careful --seats 4", ["careful", "expert-1", "expert-2"], 3),
        ("--agent a=builtin:random --agent builtin:search --rounds 7", ["a", "search"], 7),
        ("--rule target=100", ["expert"], 200),
    ],
)
def test_expert_fills_the_table_and_a_game_is_short_unless_a_length_is_given(flags, names, rounds):
    with seated(PLAY, flags) as seat:
        outline = seat.ask("play")["outline"]
    assert (outline["agents"], outline["rules"]["max_rounds"]) == (["person", *names], rounds)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("play --seats 2 --agent builtin:random --agent builtin:random", "room for you and 1 bot"),
        ("play --rounds 0", "--rounds: '0'"),
        ("play --rounds 2 --rule Max-Rounds=3", "give only one"),
        ("play --lan --http 0", "give only one"),
        ("play --agent person=builtin:random", "two agents are named 'person'"),
        ("play --http 0 --agent cmd:false", "did not start"),
        ("run --agent builtin:person --agent builtin:random", "unknown built-in bot"),
    ],
)
def test_wrong_flags_leave_nothing_behind(command, message):
    assert message in unoref(command, status=2).stderr
    assert not Path("runs").exists()


def test_a_stored_game_still_verifies():
    shutil.copytree(ROOT / "tests/formats/person-1", "run")
    expected = json.loads(Path("run/standings.json").read_text())
    assert report("verify run --seal", expected["seal"])["complete"]
    assert keeps(report("standings run"), expected)
