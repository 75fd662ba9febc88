"""`site` and the files that it writes. tests/web opens them in a browser."""

import gzip
import json
import shutil
import struct
from pathlib import Path

import pytest
from harness import SINGLE, agents, http, misfit, report, snapshot, started, unoref

PAIR = agents("builtin:careful", "builtin:random")


def answer(route, site="site"):
    return json.loads(gzip.decompress(Path(site, "api", f"{route}.json.gz").read_bytes()))


def replays(site="site", tournament="local"):
    files = Path(site, "api/tournaments", tournament, "matches").iterdir()
    return sorted(int(file.name.split(".")[0]) for file in files)


def every_byte(site="site"):
    return b"".join(
        gzip.decompress(data) if path.suffix == ".gz" else data
        for path, (data, _) in snapshot(site).items()
    )


def test_the_files_hold_what_the_routes_answer_and_the_size_is_told():
    unoref("run --out run --seed test --matches 4 --title Spring", PAIR)
    written = report("site run --out site")
    files = snapshot("site")
    size = sum(len(data) for data, _ in files.values())
    assert written == {
        "out": "site",
        "matches": 4,
        "replays": 4,
        "selection": "",
        "files": len(files),
        "bytes": size,
    }
    with started("view run --http 127.0.0.1:0 --json") as process:
        url = json.loads(process.stdout.readline())["http"] + "/api/tournaments/local"
        tournament = answer("tournaments/local")
        del tournament["copy"]
        assert tournament == http(url)
        assert tournament["title"] == "Spring"
        assert answer("tournaments/local/after-0") == http(f"{url}/matches")["matches"]
        replay = answer("tournaments/local/matches/3")
        assert replay["outline"] == http(f"{url}/matches/3")
        pages = range(1 + (replay["outline"]["moments"] - 1) // 250)
        assert len(pages) > 1
        assert replay["pages"] == [http(f"{url}/matches/3/moments?page={p}") for p in pages]


def test_a_selection_keeps_the_replays_that_matches_lists_and_says_which():
    unoref("run --out run --seed test --matches 12", SINGLE, PAIR, agents(misfit("illegal")))
    for site, (filters, numbers, words) in enumerate(
        [
            ("--faults", None, "with a fault or a forfeit"),
            ("--agent careful --agent random", None, "that careful played against random"),
            ("--agent random --lost", [2, 3, 4, 5, 9], "numbered 2-5, 9, that random lost"),
        ]
    ):
        listed = [match["match"] for match in report("matches run", filters)["matches"]]
        wanted = [match for match in listed if not numbers or match in numbers]
        written = report(f"site run --out {site}", filters, "--match 2-5,9" if numbers else "")
        assert 0 < len(wanted) < written["matches"]
        assert (replays(str(site)), written["replays"]) == (wanted, len(wanted))
        assert written["selection"] == words
        rows = answer("tournaments/local/after-0", str(site))
        assert len(rows) == written["matches"]
        assert [row["match"] for row in rows if "left_out" not in row] == wanted


def test_neither_the_secret_nor_a_deal_in_play_is_written():
    unoref("secret key")
    unoref("run --out run --secret-file key --paired --matches 4 --concurrency 1", SINGLE, PAIR)
    # As if the referee had been killed after three matches.
    segment, header = Path("run/matches-00000.unolog"), Path("run/run.unolog")
    data, end = segment.read_bytes(), 0
    while struct.unpack_from("<i", data, end + 4)[0] < 4:
        end += 21 + struct.unpack_from("<I", data, end)[0]
    segment.write_bytes(data[:end])
    header.write_bytes(header.read_bytes()[:-1])
    assert "still in play" in unoref("site run --out site --match 3", status=2).stderr
    assert "It lists 2 matches, and has 2 replays." in unoref("site run --out site").stdout
    assert replays() == [row["match"] for row in answer("tournaments/local/after-0")] == [1, 2]
    secret = Path("key").read_text().strip()
    assert secret.encode() not in every_byte()
    assert bytes.fromhex(secret) not in every_byte()


def test_of_a_contests_export_only_what_is_public_is_written():
    unoref("run --out export --matches 2", SINGLE, PAIR)
    unoref(
        "run --out export/late/9 --matches 4",
        SINGLE,
        agents("builtin:random", "late=builtin:random"),
    )
    Path("export/entries").mkdir()
    for private in ("entries/rocket.tar", "history.csv"):
        Path("export", private).write_text("confidential")
    public = {"contest": {"name": "cup"}, "finals": [{"id": "7"}, {"id": "9"}], "results": []}
    contest = Path("export/contest.json")
    contest.write_text(json.dumps(public | {"history": [{"text": "confidential"}]}))
    assert report("site export --out site --agent late")["matches"] == 6
    assert answer("site") == {"tournament": "7", "contest": public}
    assert (replays(tournament="7"), replays(tournament="9")) == ([], [1, 2, 3, 4])
    assert b"confidential" not in every_byte()

    for text in ("{", "[]", json.dumps(public | {"finals": [{"id": "../7"}]})):
        contest.write_text(text)
        assert "contest.json is not as" in unoref("site export --out other", status=2).stderr
    contest.write_text(json.dumps(public))
    shutil.rmtree("export/late")
    assert "late/9" in unoref("site export --out other", status=2).stderr


@pytest.mark.parametrize(
    ("flags", "error"),
    [
        ("", "--out FOLDER is required"),
        ("--out run", "run is not an empty folder"),
        ("--out site --match 2-1", "--match: '2-1' is not a match's number"),
        ("--out site --match 1,", "--match: '' is not a match's number"),
        ("--out site --match 1,3", "there is no match 3"),
        ("--out site --agent carefull", "careful"),
        ("--out site --lost", "--lost needs --agent"),
    ],
)
def test_bad_input_is_named_and_nothing_is_left_behind(flags, error):
    unoref("run --out run --matches 2", SINGLE, PAIR)
    before = snapshot(".")
    assert error in unoref("site run", flags, status=2).stderr
    assert snapshot(".") == before
    assert not Path("site").exists()


def test_too_many_replays_are_refused_with_the_way_out():
    unoref("run --out run --matches 100002 --rule hand_size=1", SINGLE, PAIR)
    assert "at most 100,000 replays" in unoref("site run --out site", status=2).stderr
    assert not Path("site").exists()
