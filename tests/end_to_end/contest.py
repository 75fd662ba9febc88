"""Setting up a contest on a real server."""

import csv
import io
import json
from pathlib import Path

from hosting import bot_folder

DEADLINE = "2100-03-01T17:00:00+01:00"
PAST = "2020-03-01T17:00:00+01:00"
QUICK = {"ladder": False, "matches": 4, "strict": False}


def contest_file(name, **keys):
    keys = {"name": name, "deadline": DEADLINE, **QUICK, **keys}
    lines = [f"{key.replace('_', '-')} = {json.dumps(value)}" for key, value in keys.items()]
    Path(f"{name}.toml").write_text("\n".join(lines))
    return f"{name}.toml"


def create(server, name, roster, **keys):
    """Returns each user's token."""
    server.unoref(server.admin, "contest create", contest_file(name, **keys))
    return enrol(server, name, roster)


def enrol(server, name, roster):
    Path("roster.csv").write_text(roster)
    users = server.report(server.admin, "contest enrol", name, "roster.csv")["users"]
    return {user["name"]: user["token"] for user in users}


def bot(kind):
    if not Path(kind).exists():
        bot_folder(kind, f"echo I am {kind}; exec unoref agent {kind}")
    return kind


def grades(server, name):
    text = server.unoref(server.admin, "contest grades --csv", name).stdout
    return {row["user"]: row for row in csv.DictReader(io.StringIO(text.lstrip("\ufeff")))}
