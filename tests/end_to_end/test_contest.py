"""A contest from its roster to its grades, and who may see and do what in it."""

import csv
import json
import subprocess
from pathlib import Path

import pytest
from contest import DEADLINE, PAST, bot, contest_file, create, enrol, grades
from harness import agents, code_blocks, http, report, unoref, wait_for
from hosting import bot_folder, hosting, rpcs

ROSTER = """user,name,email,team
a1,=1+1,a1@example.org,Alpha
a2,"Two, A",a2@example.org,alpha
b1,B One,,Beta Bots
c1,C One,,Gamma
d1,D One,,Delta
,Private Person,solo@example.org,
e1,E One,,Idle
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with hosting(tmp_path_factory.mktemp("contest") / "data") as running:
        yield running


def set_clock(server, time):
    ahead = server.sql(f"SELECT extract(epoch FROM '{time}' - now())")
    server.sql(
        "CREATE OR REPLACE FUNCTION clock() RETURNS timestamptz LANGUAGE sql STABLE"
        f" AS $$SELECT now() + make_interval(secs => {ahead})$$"
    )


def entries(server, name):
    listed = server.report(server.admin, "contest entries", name)
    return {entry["team"]: entry["agent"] for entry in listed["entries"]}


def hand_in(server, tokens):
    def submit(user, kind, *flags, status=0):
        return server.unoref(
            tokens[user], "submit --contest term", bot(kind), *flags, status=status
        )

    assert submit("a1", "careful").stdout == "term.Alpha@1\n"
    assert submit("a2", "random").stdout == "term.Alpha@2\n"
    assert "passes the check" in server.unoref(tokens["a1"], "logs term.Alpha").stdout
    assert entries(server, "term") == {"Alpha": "term.Alpha@2"}
    server.unoref(tokens["a2"], "contest pick term 1")
    assert "term.Alpha@1 stays the entry" in submit("a1", "random").stderr
    assert server.report(tokens["a2"], "logs term.Alpha")["agent"] == "term.Alpha@1"
    server.unoref(server.admin, "submit --contest term --team c1", bot("random"))
    assert submit("c1", "careful").stdout == "term.Gamma@2\n"
    server.unoref(tokens["e1"], "submit --contest term", bot_folder("no", build="false"), status=2)
    server.unoref(server.admin, "contest extend term delta --until", ["2100-03-02 17:00 UTC"])
    # It is stored in time, and no worker gets to it before the server dies.
    server.sql("ALTER TABLE tasks ALTER not_before SET DEFAULT '2200-01-01'")
    submit("b1", "random", "--no-wait")
    server.sql("ALTER TABLE tasks ALTER not_before SET DEFAULT '1970-01-01'")
    set_clock(server, DEADLINE)
    server.process.kill()
    server.process.wait()


def play_the_final(server, tokens):
    late = server.unoref(tokens["solo@example.org"], "submit --contest term random", status=2)
    assert f"was {DEADLINE}" in late.stderr
    assert DEADLINE in server.unoref(tokens["a1"], "contest pick term latest", status=2).stderr
    server.unoref(tokens["d1"], "submit --contest term random")
    assert "deadline of Delta" in server.unoref(server.admin, "contest final term", status=2).stderr
    set_clock(server, "2100-03-02T17:00:00Z")
    with server.started(server.admin, "contest final term --json") as final:
        assert final.stderr.readline() == "Waiting for 1 upload to be built and checked\n"
        server.sql("UPDATE tasks SET not_before = '1970-01-01'")
        shown = json.loads(final.communicate()[0])
    assert entries(server, "term") == {
        "Alpha": "term.Alpha@1",
        "Beta Bots": "term.Beta-Bots@1",
        "Delta": "term.Delta@1",
        "Gamma": "term.Gamma@2",
    }
    assert "nothing is played again" in server.unoref(server.admin, "contest final term").stderr
    return shown


def test_a_term_survives_a_restart_at_the_deadline_and_its_export_verifies():
    with hosting("data") as server:
        keys = {"baselines": ["builtin:random"], "hidden": True, "matches": 400, "seed": "term"}
        tokens = create(server, "term", ROSTER, title="A term", **keys)
        commitment = http(f"{server.url}/api/contests/term")["contest"]["commitment"]
        hand_in(server, tokens)
    with hosting("data") as server:
        shown = play_the_final(server, tokens)
        before = grades(server, "term")
        assert {user: row["status"] for user, row in before.items() if not row["rank"]} == {
            "e1": "no entry",
            "solo@example.org": "no entry",
        }
        assert before["a1"]["name"] == "'=1+1"
        assert before["a2"]["name"] == "Two, A"
        assert before["b1"]["handed_in"] < "2100"
        beats = {user for user, row in before.items() if row["beats_builtin:random"] == "true"}
        assert beats == {"a1", "a2", "c1"}
        assert [row["close_to_previous"] for row in before.values()][2:4] == ["true", "false"]
        final = server.call(server.admin, "GetTournament", tournament=shown["finals"][0]["id"])
        assert final.summary.commitment == commitment
        ratings = {row.spec: row.rating for row in final.summary.standings}
        assert {row["spec"]: row["rating"] for row in shown["results"]} == ratings

        server.unoref(server.admin, "contest disqualify term Gamma --why copied")
        after = grades(server, "term")
        assert (after["c1"]["status"], after["c1"]["rank"]) == ("disqualified", "")
        assert (before["a1"]["matches"], after["a1"]["matches"]) == ("400", "300")
        assert after["a1"]["rank"] == "1"

        # One entry is late, and one is mended.
        for team, kind in [("solo@example.org", "random"), ("Delta", "careful")]:
            server.unoref(server.admin, "submit --contest term --team", team, kind)
        finals = server.report(server.admin, "contest final term")["finals"]
        assert [about["size"] for about in finals] == [1000, 300, 400]
        last = grades(server, "term")
        assert {row["matches"] for row in last.values() if row["rank"]} == {"400"}
        assert (last["d1"]["version"], last["d1"]["beats_builtin:random"]) == ("2", "true")

        server.unoref(server.admin, "contest publish term")
        public = http(f"{server.url}/api/contests/term")
        assert len(public["results"]) == 5
        server.unoref(server.admin, "contest export term --out archive")
        history = server.report(tokens["e1"], "contest show term")["history"]
    assert report("verify archive")["seal"] == final.summary.seal
    late = [report("verify", [folder]) for folder in Path("archive/late").iterdir()]
    assert len({commitment, *(run["commitment"] for run in late)}) == 3
    assert "careful" in Path("archive/entries/term.Delta@2/source/agent.toml").read_text()
    assert "random" in Path("archive/entries/term.Delta@1/source/agent.toml").read_text()
    output = Path(f"archive/entries/term.Alpha@1/tournament-{finals[0]['id']}.txt")
    assert "I am careful" in output.read_text()
    assert json.loads(Path("archive/contest.json").read_text())["results"] == public["results"]
    with Path("archive/history.csv").open() as file:
        assert list(csv.DictReader(file)) == history
    told = " ".join(act["text"] for act in history)
    for words in ("deadline of Delta", "disqualified: copied", "after its deadline", "published"):
        assert words in told
    assert "example.org" not in told + json.dumps(public)


def test_every_call_and_route_says_what_each_role_gets(server):
    roster = (
        "email,name,team\nown@example.org,Real Name,ours\nmate@example.org,,ours\nrival@x.org,,"
    )
    own, mate, rival = create(server, "roles", roster, hidden=True).values()
    assistant, outsider = server.add_user("aide"), server.add_user("outsider")
    server.unoref(server.admin, "contest assist roles aide")
    submission = server.report(own, "submit --contest roles", bot("careful"))["submission"]["id"]
    server.unoref(rival, "submit --contest roles", bot("random"))
    upload = subprocess.check_output(["tar", "c", "careful"])
    roles = {"v": "", "o": outsider, "r": rival, "t": mate, "a": assistant, "O": server.admin}
    contest, ours = {"contest": "roles"}, {"contest": "roles", "team": "ours"}
    settings = {"name": "spare", "deadline": DEADLINE, "ladder": False}

    def check(calls):
        """Each call has its request, and the letters of the roles that may make it."""
        for method, (fields, allowed) in calls.items():
            for role, token in roles.items():
                code = server.code(token, method, **fields)
                refused = code in ("PERMISSION_DENIED", "UNAUTHENTICATED")
                assert code == "OK" if role in allowed else refused, (method, role, code)
        return set(calls)

    def check_routes(routes, **options):
        for route, allowed in routes.items():
            for role, token in roles.items():
                public = route.startswith("tournaments")
                status = 200 if role in allowed else 403 if token or public else 401
                header = {"Authorization": f"Bearer {token}"} if token else {}
                http(f"{server.url}/api/{route}", status, **options, **header)

    covered = check({
        "CreateContest": ({"settings": settings}, "O"),
        "AmendContest": ({"settings": settings}, "O"),
        "ListContests": ({}, "vortaO"),
        "GetContest": (contest, "vortaO"),
        "GetLadder": (contest, "vortaO"),
        "Enrol": ({**contest, "rows": [{"member": {"user": "extra"}}]}, "O"),
        "SetMember": ({**contest, "user": "extra"}, "O"),
        "ListEntries": (contest, "aO"),
        "SubmitAgent": ({**ours, "upload": upload, "request_id": "once"}, "taO"),
        "PickEntry": ({**ours, "version": 1}, "taO"),
        "StartPractice": ({**ours, "request_id": "once"}, "taO"),
        "ExtendDeadline": ({**ours, "until": DEADLINE}, "aO"),
        "GetSubmission": ({"submission": submission}, "taO"),
        "GetLogs": ({"agent": "roles.ours"}, "taO"),
        "DownloadAgent": ({"agent": "roles.ours"}, "taO"),
        "CreateTournament": ({"agents": ["roles.ours"] * 2, "dry_run": True}, "taO"),
        "Delete": ({**contest, "dry_run": True}, "O"),
    })  # fmt: skip
    check_routes({"contests": "vortaO", "contests/roles/ladder": "vortaO"})
    check_routes({"contests/roles/entries": "aO", "agents/roles.ours/logs": "taO"})
    posts = ("pick?version=1", "practice?request_id=once", "entry?request_id=once")
    check_routes({f"contests/roles/{post}&team=ours": "taO" for post in posts}, data=upload)
    for role, token in list(roles.items())[1:]:
        listed = server.call(token, "ListSubmissions", agent="roles.ours").submissions
        assert len(listed) == (2 if role in "taO" else 0), role

    server.unoref(server.admin, "contest amend", contest_file("roles", deadline=PAST, hidden=True))
    server.unoref(assistant, "contest extend roles ours --until", PAST)
    covered |= check({"PlayFinal": (contest, "O")})
    final = server.report(server.admin, "contest final roles")["finals"][0]["id"]
    match = {"tournament": final, "match": 1}
    reads = ("GetTournament", "WatchTournament", "ListMatches", "ExportTournament")
    pages = [
        f"tournaments/{final}{rest}"
        for rest in ("", "/matches", "/matches/1/moments", "/matches/1/review")
    ]

    def check_results(allowed):
        check({method: ({"tournament": final}, allowed) for method in reads})
        check({"ListEvents": (match, allowed)})
        check_routes(dict.fromkeys(pages, allowed))
        for role, token in roles.items():
            shown = server.call(token, "GetContest", **contest)
            lists = [server.call(token, "ListTournaments", agent=a) for a in ("", "roles.ours")]
            seen = {final in [about.id for about in each.tournaments] for each in lists}
            assert seen | {bool(shown.results), bool(shown.finals)} == {role in allowed}, role
            assert bool(shown.history) == (role in "rtaO")
            told = str([shown, *lists, server.call(token, "ListAgents")])
            assert not any(private in told for private in ("example.org", "x.org", "Real Name"))
        kept = server.call(mate, "GetLogs", agent="roles.ours@1").tournaments
        assert (final in [about.id for about in kept]) == ("t" in allowed)

    check_results("aO")
    assert "roles" not in http(f"{server.url}/metrics")
    covered |= check({
        "GetGrades": (contest, "aO"),
        "Disqualify": ({**ours, "why": "a slip", "undo": True}, "O"),
        "PublishResults": (contest, "O"),
    })  # fmt: skip
    check_results("vortaO")
    assert covered >= {name for name, (_, service) in rpcs().items() if "Contest" in service}


def test_the_files_of_the_manual_make_a_contest(server):
    Path("spring.toml").write_text(code_blocks("docs/contests.md", "toml")[0])
    assert server.report(server.admin, "contest create spring.toml")["hidden"]
    assert len(enrol(server, "spring", code_blocks("docs/contests.md", "csv")[0])) == 3
    assert "Handed in: 0 of 2 teams" in server.unoref(server.admin, "contest entries spring").stdout


def test_a_contest_has_a_ladder_and_a_check_under_its_own_rules(server):
    keys = {"ladder": True, "rules": "party", "seats": 3, "move_time": "2s"}
    tokens = create(server, "own", "user,team\nl1,Climbers", **keys)
    server.unoref(tokens["l1"], "submit --contest own", bot("careful"))
    route = f"{server.url}/api/contests/own/ladder"
    wait_for(lambda: any(row.get("team") and row["matches"] for row in http(route)["standings"]))
    assert (http(route)["rules"], http(route)["seats"]) == ("party", 3)
    assert "own.Climbers" not in server.unoref("", "ladder").stdout
    practice = server.report(tokens["l1"], "contest practice own")
    assert len(practice["standings"]) == 3
    assert http(f"{server.url}/api/tournaments/{practice['tournament']}")["preset"] == "party"

    server.unoref(
        server.admin, "contest amend", contest_file("own", move_time="10ms", rules="party")
    )
    slow = bot_folder("slow", "unoref agent random --delay 300ms")
    assert (
        "under party rules"
        in server.unoref(tokens["l1"], "submit --contest own", slow, status=1).stderr
    )
    history = [act["text"] for act in server.report(tokens["l1"], "contest show own")["history"]]
    assert 'The setting move-time changes from "2s" to "10ms".' in history
    assert (
        "must stay" in server.unoref(tokens["l1"], "delete version own.Climbers@1", status=2).stderr
    )
    assert server.report(server.admin, "delete contest own")["versions"] == ["own.Climbers@1"]
    http(route.removesuffix("/ladder"), 404)
    assert server.sql("SELECT count(*) FROM tournaments WHERE contest = 'own'") == "0"


def test_a_knockout_is_ranked_by_its_bracket_and_a_begun_final_keeps_its_rules(server):
    keys = {
        "format": "knockout",
        "deadline": PAST,
        "baselines": ["builtin:random", "builtin:careful"],
    }
    create(server, "cup", "user\nk1\nk2", **keys)
    assert "too few teams" in server.unoref(server.admin, "contest final cup", status=2).stderr
    server.unoref(server.admin, "submit --contest cup --team k1", bot("random"))
    shown = server.report(server.admin, "contest final cup")
    final = shown["finals"][0]["id"]
    ranks = {
        row["spec"]: row["rank"]
        for row in http(f"{server.url}/api/tournaments/{final}")["standings"]
    }
    assert {row["spec"]: row["rank"] for row in shown["results"]} == ranks
    server.unoref(server.admin, "submit --contest cup --team k2 random")
    for command, message in [
        ("contest final cup", "no place for cup.k2@1"),
        (f"delete tournament {final}", "goes only with that contest"),
        ("contest amend " + contest_file("cup", **keys, matches=8), 'matches stays "4"'),
        ("contest create cup.toml", "use unoref contest amend"),
    ]:
        assert message in server.unoref(server.admin, command, status=2).stderr


def test_a_result_stands_while_its_mended_entry_is_cancelled_set_aside_or_not_due(server):
    server.unoref(server.admin, "submit", bot("random"), "--name yardstick")
    keys = {"deadline": PAST, "baselines": ["yardstick"]}
    tokens = create(server, "mend", "user\nm1\nm2", **keys)
    for team in tokens:
        server.unoref(server.admin, "submit random --contest mend --team", team)
    server.unoref(server.admin, "contest final mend")
    before = grades(server, "mend")
    server.unoref(server.admin, "submit random --name yardstick")
    amended = server.report(
        server.admin, "contest amend", contest_file("mend", title="New", **keys)
    )
    assert amended["contest"]["baselines"] == ["yardstick@1"]

    server.unoref(server.admin, "submit", bot("careful"), "--contest mend --team m1")
    server.sql("ALTER TABLE tasks ALTER not_before SET DEFAULT '2200-01-01'")
    late = server.call(server.admin, "PlayFinal", contest="mend").tournaments[0].id
    server.sql("ALTER TABLE tasks ALTER not_before SET DEFAULT '1970-01-01'")
    assert (
        "still being played" in server.unoref(server.admin, "contest grades mend", status=2).stderr
    )
    server.unoref(server.admin, "cancel", late)
    assert grades(server, "mend") == before
    assert "must stay" in server.unoref(tokens["m1"], "delete version mend.m1@1", status=2).stderr

    server.unoref(server.admin, "contest extend mend m1 --until", DEADLINE)
    broken = bot_folder("broken", build="false")
    server.unoref(server.admin, "submit --contest mend --team m2", broken, status=2)
    server.sql("UPDATE submissions SET state = 5 WHERE owner = 'mend/m2' AND state = 4")
    warnings = server.unoref(server.admin, "contest final mend").stderr
    assert "m1 may hand in until" in warnings
    assert "upload of m2 was never judged" in warnings
    assert grades(server, "mend") == before


@pytest.mark.parametrize(
    ("deadline", "meaning"),
    [
        ("2100-07-01T17:00:00+02:00", "2100-07-01T17:00:00+02:00"),
        ('"2100-07-01 17:00 Europe/Berlin"', "2100-07-01T17:00:00+02:00"),
        ('"2100-07-01 17:00 -0330"', "2100-07-01T17:00:00-03:30"),
        ("2100-07-01 17:00:00.5Z", "2100-07-01T17:00:00+00:00"),
        ("2100-07-01T17:00:00", "has no time zone"),
        ('"2100-07-01 17:00 CET"', "no time zone that is known"),
        ("2100-07-01", "is not a date and a time"),
        ('"01/07/2100 17:00 UTC"', "is not a date and a time"),
        ('"2100-02-30 17:00 UTC"', "is not a date and a time"),
        ('"2030-03-31 02:30 Europe/Berlin"', "when the clocks change"),
    ],
)
def test_a_deadline_needs_its_time_zone(server, deadline, meaning, tmp_path):
    Path("c.toml").write_text(f'name = "{tmp_path.name[-20:].strip("_")}"\ndeadline = {deadline}')
    if meaning[0].isdigit():
        assert server.report(server.admin, "contest create c.toml")["deadline"] == meaning
    else:
        refusal = server.unoref(server.admin, "contest create c.toml", status=2).stderr
        assert "c.toml:2: deadline" in refusal
        assert meaning in refusal


def test_a_roster_is_read_as_people_save_it_and_a_repeat_changes_nothing(server):
    create(server, "sheets", 'user,name,team\nr1,"Ré, ""One""",Équipe 1\nr2,Two,')
    clean = server.unoref(server.admin, "contest enrol sheets roster.csv --csv").stdout
    assert '"Ré, ""One"""' in clean
    for text in [
        '\ufeffUser;Name;Team\r\nR1;"Ré, ""One""";e\u0301quipe 1\r\n;;\r\nr2;Two;\r\n',
        'Class list\n\nGroup\tID\tUsername\tFull name\nÉquipe 1\t7\t r1 \tRé, "One"\n\t8\tr2\tTwo',
        'First name,Surname,Login\r"Ré,","""One""",r1\rTwo,,r2\rTwo,,r2\r',
    ]:
        Path("saved.csv").write_bytes(text.encode())
        assert server.unoref(server.admin, "contest enrol sheets saved.csv --csv").stdout == clean
    Path("roster.csv").write_text("user,team\nr3,r2")
    assert (
        "names both"
        in server.unoref(server.admin, "contest enrol sheets roster.csv", status=2).stderr
    )
    server.unoref(server.admin, "contest move sheets R2 r1")
    assert (
        "of Équipe 1"
        in server.unoref(server.admin, "contest extend sheets r2 --until", DEADLINE).stdout
    )
    Path("roster.csv").write_text("user,team\nr2,Other")
    again = server.unoref(server.admin, "contest enrol sheets roster.csv --url https://uno.test/")
    assert "row 2: r2 stays in the team Équipe 1" in again.stderr
    assert "https://uno.test/#/contests/sheets?token=" in again.stdout
    missing = server.report(server.admin, "contest entries sheets")["missing"]
    assert [[member["user"] for member in team["members"]] for team in missing] == [["r1", "r2"]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (b"two words,,", "row 3: 'two words' cannot be a user's name"),
        (b",,Team", "row 3: it has no user and no email"),
        (b"FINE,,Other", "row 3: 'fine' is also in bad.csv: row 2"),
        (b"x,nowhere,", "row 3: 'nowhere' is not one email address"),
        (b"x,fine@example.org,", "row 3: 'fine@example.org' is already the address of 'fine'"),
        (b"x,,x@example.org", "row 3: a team's name is public"),
        (b"x,,With x@example.org", "row 3: a team's name is public"),
        (b"x,,fine", "row 3: 'fine' names both a team and a user"),
        (b"admin,,", "row 3: 'admin' is the administrator"),
        (b"x,,a,b", "row 3: it has more cells"),
        (b'x,,"a', "row 3: a quote is never closed"),
        (b"x,,\xc9quipe", "save the file as CSV (UTF-8)"),
    ],
)
def test_a_bad_roster_names_its_row_and_changes_nothing(server, rows, message):
    server.unoref(server.admin, "contest create", contest_file("strict"))
    Path("bad.csv").write_bytes(b"user,email,team\nfine,fine@example.org,\n" + rows)
    assert message in server.unoref(server.admin, "contest enrol strict bad.csv", status=2).stderr
    assert "fine" not in server.unoref(server.admin, "user list").stdout


def test_users_are_one_in_any_case_and_their_addresses_are_private(server):
    token = server.add_user("Zoe@example.org")
    server.add_user("zoe")
    server.sql("INSERT INTO users (name) VALUES ('Zoe')")
    for command, message in [
        ("user add ZOE@example.org", "'Zoe@example.org' already"),
        ("user add ZOE", "already"),
        ("user add class.csv", "contest enrol"),
        ("user revoke zoe@example.org nobody", "none was revoked"),
    ]:
        assert message in server.unoref(server.admin, command, status=2).stderr
    for name in ("Careful", "zoe"):
        refusal = server.unoref(token, "submit", bot("random"), "--name", name, status=2).stderr
        assert "choose another" in refusal
    server.unoref(token, "submit random --name hers")
    assert http(f"{server.url}/api/agents/hers")["versions"][0]["owner"].startswith("user-")
    server.unoref(server.admin, "user revoke Zoe")
    revoked = [
        user["name"]
        for user in server.report(server.admin, "user list")["users"]
        if user["revoked"]
    ]
    assert revoked == ["Zoe"]
    server.unoref(server.admin, "contest create", contest_file("known"))
    assert enrol(server, "known", "email\nzoe@example.org") == {"Zoe@example.org": ""}
    assert "--contest known" in server.unoref(token, "submit random --name hers").stderr
    assert server.report(server.admin, "delete user zoe@example.org")["versions"] == [
        "hers@1",
        "hers@2",
    ]


def test_a_connected_bot_replaces_neither_an_entry_nor_a_submission():
    with hosting("data") as server:
        token = create(server, "c", "user\nada")["ada"]
        server.unoref(token, "submit --contest c", bot("careful"))
        refusal = server.unoref(token, "connect builtin:random --name c.ada", status=2).stderr
        assert "is a team's entry" in refusal
        server.unoref(token, "submit careful --name ada")
        for name in ("ada", "laptop"):
            with server.started(token, "connect builtin:random --json --name", name) as lending:
                assert lending.stdout.readline()
        wait_for(
            lambda: (
                not any(a["lent"] and a["available"] for a in server.report("", "list")["agents"])
            )
        )
        planned = server.unoref(token, "run --all --dry-run --agent builtin:random")
        assert "Agents      random, ada@1\n" in planned.stdout
        assert "laptop is left out" in planned.stderr
        server.unoref(token, "download ada@1 --out fetched")
        assert Path("fetched/agent.toml").read_text() == Path("careful/agent.toml").read_text()


def test_a_tournament_has_its_title_and_a_used_secret_gets_a_warning(server):
    unoref("secret final.secret")
    run = [
        "run --matches 2 --secret-file final.secret --server",
        server.address,
        "--title",
        ["<The> end"],
    ]
    run.append(agents("builtin:random", "builtin:careful"))
    assert "Warning" not in server.unoref(server.admin, *run).stderr
    first = http(f"{server.url}/api/tournaments")["tournaments"][0]
    assert first["title"] == "<The> end"
    warning = f"Warning: tournament {first['id']} had this secret"
    assert warning in server.unoref(server.admin, *run).stderr
    file = contest_file("reused", secret_file="final.secret")
    assert warning in server.unoref(server.admin, "contest create", file).stderr
