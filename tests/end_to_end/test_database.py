"""Where a server keeps its data, and what it makes of another version's."""

import json
import os
import pwd
import shutil
import tempfile
from pathlib import Path

from harness import ROOT, UNOREF, agents, unoref
from hosting import bot_folder, hosting


def url_of(server, database):
    # A socket's path must be short.
    link = Path(os.environ["TMPDIR"], database)
    link.symlink_to(server.data / "postgres")
    return f"postgresql:///{database}?host={link}&user=unoref"


def test_the_first_format_of_the_database_opens_whole():
    sample = ROOT / "tests/formats/database-1"
    summary = json.loads((sample / "summary.json").read_text())
    token = (sample / "user.token").read_text().strip()
    with hosting("host", "--no-worker") as host:
        host.sql("CREATE DATABASE restored")
        host.sql((sample / "dump.sql").read_text(), "restored")
        with hosting("guest", "--database", url_of(host, "restored")) as guest:
            assert guest.verified("1")["seal"] == summary["seal"]
            assert "passes the check" in guest.unoref(token, "logs bot").stdout
            flags = "run --matches 4 --rule scoring=single_round --seed sample"
            again = guest.report(token, flags, agents("bot@1", "builtin:random"))
            assert (again["tournament"], again["digest"]) == ("2", summary["digest"])
        assert not Path("guest/postgres").exists()


def test_a_database_that_is_newer_or_away_is_refused():
    with hosting("host", "--no-worker") as host:
        host.sql("INSERT INTO migrations VALUES (999)")
        command = ("serve --data guest --database", url_of(host, "postgres"))
        assert "use a newer one" in unoref(*command, status=2).stderr
    assert "--database: " in unoref(*command, status=3).stderr


def test_a_server_needs_no_root():
    user = os.geteuid() or pwd.getpwnam("nobody").pw_uid
    with tempfile.TemporaryDirectory(dir="/tmp") as home:
        os.chown(home, user, -1)
        options = {"program": shutil.copy(UNOREF, home), "user": user, "cwd": home}
        with hosting(Path(home, "my data"), **options) as server:
            server.unoref(server.admin, "submit", bot_folder("bot"))
            assert server.report(server.admin, "run --all --matches 2 --agent builtin:random")[
                "complete"
            ]
