"""What `./dev package` made, used away from the checkout."""

import json
import os
import pwd
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
from harness import BUILD, PATIENCE, ROOT, background, http

USER = os.geteuid() or pwd.getpwnam("nobody").pw_uid


def package(pattern):
    (found,) = (BUILD / "packages").glob(pattern)
    return found


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, **options)
    assert done.returncode == 0, done.stderr + done.stdout
    return done.stdout


@pytest.fixture(scope="module")
def installed():
    """The unpacked .deb's prefix."""
    with tempfile.TemporaryDirectory(dir="/tmp") as root:
        output("dpkg-deb", "-x", package("unoref_*.deb"), root)
        os.chmod(root, 0o755)
        yield Path(root, "usr")


def test_the_deb_alone_does_the_main_jobs_for_a_user_who_is_not_root(installed):
    with tempfile.TemporaryDirectory(dir="/tmp") as home:
        os.chown(home, USER, -1)
        options = {"user": USER, "cwd": home, "env": {"PATH": f"{installed}/bin:/usr/bin:/bin"}}

        def unoref(line):
            return output("unoref", *line.split(), **options)

        assert unoref("--version").startswith("unoref 0.")
        unoref("new python mybot")
        played = json.loads(unoref("run --agent mybot --agent builtin:careful --matches 4 --json"))
        assert json.loads(unoref("verify runs/latest --json"))["digest"] == played["digest"]
        with background(["unoref", "view", "runs/latest", "--http", "0"], **options) as view:
            url = view.stdout.readline().strip()
            assert http(url + "/api/tournaments/local")["digest"] == played["digest"]
        serve = ["unoref", "serve", "--data", "data", "--listen", "0", "--http", "0", "--json"]
        with background(serve, **options) as server:
            ready = json.loads(server.stdout.readline())
            options["env"]["UNOREF_TOKEN"] = Path(ready["token_file"]).read_text()
            assert unoref(f"submit mybot --server {ready['grpc']}") == "mybot@1\n"
            server.terminate()
            assert server.wait() == 0


def test_the_deb_depends_on_what_it_needs_and_on_nothing_in_the_checkout(installed):
    depends = output("dpkg-deb", "-f", package("unoref_*.deb"), "Depends")
    for name in ("libgrpc++", "libpqxx", "libsodium", "libarchive", "bubblewrap", "python3-grpcio"):
        assert name in depends
    assert not [path for path in installed.rglob("*") if path.is_symlink() and not path.exists()]
    files = [path for path in installed.rglob("*") if path.is_file() and path.suffix != ".a"]
    assert not [path for path in files if bytes(BUILD / "share") in path.read_bytes()]
    assert "RUNPATH" not in output("readelf", "-d", installed / "bin/unoref")


def test_the_man_page_and_the_completion_know_every_command(installed):
    page = output("man", "--warnings", "-l", installed / "share/man/man1/unoref.1.gz")
    assert page.count("Usage: unoref") == 27

    def complete(*typed):
        script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _unoref "$1"'
        file = installed / "share/bash-completion/completions/unoref"
        program = installed / "bin/unoref"
        return output(
            "bash", "-c", script + '; echo "${COMPREPLY[@]}"', file, program, *typed
        ).split()

    assert len(complete("")) == 27
    assert sorted(complete("re")) == ["replay", "resume"]
    assert complete("run", "--mo") == ["--move-time"]
    assert complete("new", "py") == ["python"]


def test_an_outside_cmake_project_builds_a_bot_against_an_installation():
    prefix = Path("prefix").resolve()
    output("cmake", "--install", BUILD, "--prefix", prefix)
    output(prefix / "bin/unoref", "new", "cpp", "outside")
    page = (ROOT / "docs/sdks/cpp.md").read_text()
    Path("outside/CMakeLists.txt").write_text(page.split("```cmake\n")[1].split("```")[0])
    output("cmake", "-S", "outside", "-B", "built", f"-DCMAKE_PREFIX_PATH={prefix}")
    output("cmake", "--build", "built")
    assert "passes" in output(prefix / "bin/unoref", "check", "cmd:built/bot")


def test_the_wheel_the_tarball_and_the_jar_are_whole(installed):
    zipfile.ZipFile(package("*.whl")).extractall("site")
    shutil.copy(ROOT / "agents_sdk/python/template/bot.py", ".")
    bot = f"cmd:PYTHONPATH=site {sys.executable} bot.py"
    assert "passes" in output(installed / "bin/unoref", "check", bot)
    assert "package/dist/index.d.ts" in output("tar", "tf", package("*.tgz")).split()
    assert "unoref/sdk/BotServer.class" in zipfile.ZipFile(package("*.jar")).namelist()
