"""Uploads as people really make them, and those that must be refused."""

import io
import os
import tarfile
import zipfile
from pathlib import Path

import pytest
from harness import agents, http, unoref, without_conda
from hosting import bot_folder, hosting

TOML = b'run = "./start.sh"\r\n'
SCRIPT = b"#!/bin/sh\r\nexec unoref agent random\r\n"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with hosting(tmp_path_factory.mktemp("submissions") / "data") as running:
        yield running


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


def tarred(*entries):
    """Each entry is a name with its bytes, or with its type and the target of a link."""
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w:gz") as archive:
        for name, *rest in [("agent.toml", TOML), *entries]:
            info = tarfile.TarInfo(name)
            if len(rest) == 1:
                info.size = len(rest[0])
                archive.addfile(info, io.BytesIO(rest[0]))
            else:
                info.type, info.linkname = rest
                archive.addfile(info)
    return out.getvalue()


def traces(server):
    return server.sql("SELECT count(*) FROM versions"), sorted(server.data.glob("*-*/*"))


def test_a_zip_from_a_mac_or_windows_works(server):
    files = {"my böt\\agent.toml": b"\xef\xbb\xbf" + TOML, "my böt\\start.sh": SCRIPT}
    Path("bot.zip").write_bytes(zipped(files | {"__MACOSX/._bot": b"", ".DS_Store": b""}))
    assert "bot passes the check" in unoref("check --sandbox bot.zip").stdout
    assert server.unoref(server.admin, "submit bot.zip").stdout == "bot@1\n"


def test_the_web_form_takes_a_tar_with_links_that_stay_inside(server):
    upload = tarred(("bin/real", SCRIPT), ("start.sh", tarfile.SYMTYPE, "bin/real"))
    header = {"Authorization": f"Bearer {server.admin}"}
    answer = http(f"{server.url}/api/agents/linked", data=upload, **header)
    assert (answer["verdict"], answer["agent"]) == ("accepted", "linked@1")
    error = http(f"{server.url}/api/agents/huge", 400, data=bytes((32 << 20) + 1), **header)
    assert "32 MiB" in error["error"]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: b"not an archive", "cannot be read as a zip or a tar"),
        (lambda: tarred(("start.sh", bytes(range(256)) * 999))[:-200], "cannot be read"),
        (lambda: zipped({"a/bot.py": b"", "b/agent.toml": TOML}), "no agent.toml"),
        (lambda: zipped({"agent.toml": b"rnu = 'x'"}), "agent.toml:1: unknown key 'rnu'"),
        (lambda: zipped({"agent.toml": TOML, "../escaped": b""}), "leads out"),
        (lambda: zipped({"agent.toml": TOML, "..\\escaped": b""}), "leads out"),
        (lambda: tarred(("/escaped", b"")), "leads out"),
        (lambda: tarred(("up", tarfile.SYMTYPE, "..")), "leads out"),
        (lambda: tarred(("up", tarfile.SYMTYPE, ".."), ("up/escaped", b"")), "cannot unpack"),
        (lambda: tarred(("d/a", tarfile.SYMTYPE, ".."), ("b", tarfile.SYMTYPE, "d/a/..")), "out"),
        (lambda: tarred(("hard", tarfile.LNKTYPE, "../../../admin.token")), "leads out"),
        (
            lambda: tarred(
                ("big", bytes(1 << 20)), *((f"{n}", tarfile.LNKTYPE, "big") for n in range(256))
            ),
            "256 MiB",
        ),
        (lambda: tarred(("pipe", tarfile.FIFOTYPE, "")), "not a file"),
        (lambda: tarred(("d/" * 60 + "deep", b"")), "folders deep"),
        (lambda: zipped({"agent.toml": TOML, "bomb": bytes(257 << 20)}), "256 MiB in all"),
        (lambda: zipped({f"__MACOSX/{n}": b"" for n in range(20_001)}), "20,000 files"),
    ],
)
def test_a_bad_archive_is_refused_and_leaves_nothing(server, make, message):
    before = traces(server)
    Path("upload").write_bytes(make())
    error = server.unoref(server.admin, "submit upload --name bad", status=2).stderr
    assert message in error
    assert str(server.data) not in error
    assert traces(server) == before


def test_the_author_of_a_broken_bot_sees_why_and_no_version_is_made(server):
    before = traces(server)
    bot_folder("unbuilt", build="echo missing semicolon; exit 1")
    assert "missing semicolon" in server.unoref(server.admin, "submit unbuilt", status=2).stderr
    unoref("new python wrong")
    Path("wrong/bot.py").write_text("import unoref\nunoref.serve(lambda decision: 1 / 0)")
    assert "ZeroDivisionError" in server.unoref(server.admin, "submit wrong", status=1).stderr
    assert traces(server) == before
    assert "there is no agent" in server.unoref(server.admin, "logs wrong", status=2).stderr


def test_a_folder_goes_without_what_its_gitignore_names_and_builds_in_the_sandbox(server):
    bot_folder("tidy", build=f"ls; id -u; cat {server.data}/admin.token; true")
    Path("tidy/.gitignore").write_text("*.bin")
    for name in ("weights.bin", "source.txt"):
        Path("tidy", name).touch()
    output = server.report(server.admin, "submit tidy")["output"]
    assert "source.txt" in output
    for absent in ("weights.bin", "| 0\n", server.admin):
        assert absent not in output


def test_the_sandboxed_check_has_the_files_that_are_sent_and_both_name_the_rest(server):
    bot_folder("bot", "cat weights.bin data/x && unoref agent random")
    for name in (".venv/lib/x", "real/x", "weights.bin"):
        Path("bot", name).parent.mkdir(parents=True, exist_ok=True)
        Path("bot", name).touch()
    Path("bot/.gitignore").write_text(".venv/\n*.bin")
    Path("bot/data").symlink_to("real")
    for command in ("check --sandbox bot", "submit bot --name whole"):
        error = server.unoref(server.admin, command, status=2).stderr
        assert "Leaving out what .gitignore names: .venv/, weights.bin\n" in error
        assert "nor a link to one: data\n" in error
        assert "weights.bin: No such file" in error
    Path("bot/.gitignore").write_text(".venv/")
    Path("bot/data").unlink()
    Path("bot/real").rename("bot/data")
    for command in ("check --sandbox bot", "submit bot --name whole"):
        assert "names: .venv/\n" in server.unoref(server.admin, command).stderr
    assert os.listdir(os.environ["TMPDIR"]) == []


def test_a_folder_may_have_many_files(server):
    bot_folder("many", build="test $(ls data | wc -l) = 5000")
    Path("many/data").mkdir()
    for number in range(5000):
        Path(f"many/data/{number}").write_text("weights")
    assert server.unoref(server.admin, "submit many").stdout == "many@1\n"


def test_where_the_sandbox_cannot_start_hosted_agents_are_refused(monkeypatch):
    with hosting("data") as server:
        server.unoref(server.admin, "submit", bot_folder("bot"))
    Path("bin").mkdir()
    Path("bin/bwrap").write_text("#!/bin/sh\necho no namespaces here >&2; exit 1")
    Path("bin/bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(Path("bin").resolve()), prepend=":")
    with hosting("data", program=without_conda("bin")) as server:
        for command in ("submit bot", "run --agent bot@1 --agent builtin:random"):
            assert (
                "runs no submitted agent" in server.unoref(server.admin, command, status=3).stderr
            )
        assert server.report(server.admin, "run", agents("builtin:random", "builtin:random"))
