"""What `./dev package` made, used away from the checkout. tests/systems installs the .deb."""

import os
import pwd
import shlex
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
from harness import (
    BUILD,
    PATIENCE,
    ROOT,
    agents,
    code_blocks,
    faults,
    report,
    words,
)
from test_manual import broken_links, links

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


def away(*command):
    """A command that finds the checkout and its build empty, and is not root."""
    root = os.geteuid() == 0
    unshare = "unshare --mount" if root else "unshare --mount --map-current-user --keep-caps"
    drop = f"--reuid {USER} --regid {USER} --clear-groups" if root else "--ambient-caps -all"
    hide = f'mount -t tmpfs none "$0" && exec setpriv {drop} "$@"'
    return words(unshare, "sh -c", [hide, ROOT, *command])


@pytest.fixture
def home(monkeypatch):
    """Enters a new user's folder, and returns their environment."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chown(folder, USER, -1)
        monkeypatch.chdir(folder)
        assert output(*away("ls", "-A", ROOT)) == ""
        assert output(*away("id", "-u")) != "0\n"
        yield {"HOME": folder}


def test_the_deb_depends_on_what_it_needs_and_on_nothing_in_the_checkout(installed):
    depends = output("dpkg-deb", "-f", package("unoref_*.deb"), "Depends")
    for name in ("libgrpc++", "libpqxx", "libsodium", "libarchive", "bubblewrap", "python3-grpcio"):
        assert name in depends
    assert not [path for path in installed.rglob("*") if path.is_symlink() and not path.exists()]
    files = [path for path in installed.rglob("*") if path.is_file() and path.suffix != ".a"]
    assert not [path for path in files if bytes(BUILD / "share") in path.read_bytes()]
    assert "RUNPATH" not in output("readelf", "-d", installed / "bin/unoref")


def test_every_link_of_the_installed_manual_leads_somewhere(installed):
    pages = list((installed / "share/doc/unoref").rglob("*.md"))
    assert any(map(links, pages))
    for page in pages:
        assert not broken_links(page), page.name


def test_the_man_page_knows_every_command(installed):
    page = output("man", "--warnings", "-l", installed / "share/man/man1/unoref.1.gz")
    assert page.count("Usage: unoref") == 52


def test_an_outside_cmake_project_builds_a_bot_against_an_installation(home):
    prefix = Path("prefix").resolve()
    output("cmake", "--install", BUILD, "--prefix", prefix)
    home["PATH"] = f"{prefix}/bin:{os.defpath}"
    output(*away("unoref", "new", "cpp", "outside", "--template", "search"), env=home)
    (lists,) = code_blocks("docs/sdks/cpp.md", "cmake")
    Path("outside/CMakeLists.txt").write_text(lists)
    script = f"""cmake -S outside -B built -DCMAKE_PREFIX_PATH={prefix}
        cmake --build built
        unoref check cmd:built/bot"""
    assert "passes" in output(*away("sh", "-ec", script), env=home)


def test_a_bot_runs_on_the_wheel_alone():
    zipfile.ZipFile(package("*.whl")).extractall("site")
    for template in ("template", "templates/search"):
        shutil.copy(ROOT / "agents_sdk/python" / template / "bot.py", ".")
        assert report("check", [f"cmd:PYTHONPATH=site {sys.executable} bot.py"])["ok"]
    output("env", "PYTHONPATH=site", sys.executable, "-c", "import unoref.envs as e; e.Batch(1)")


def test_a_bot_runs_on_the_tarball_alone():
    Path("package.json").write_text("{}")
    output("npm", "install", "--no-audit", "--no-fund", package("*.tgz"))
    Path("bot.mjs").write_text('import { serve } from "unoref"; serve(({ legal }) => legal[0]);')
    assert report("check", ["cmd:node bot.mjs"])["ok"]
    assert Path("node_modules/unoref/dist/index.d.ts").exists()


def test_a_bot_runs_on_the_jar_and_debians_grpc():
    jars = [package("*.jar")]
    for pattern in ("grpc-*", "netty-*", "guava", "protobuf", "perfmark-api", "jctools-core"):
        jars += Path("/usr/share/java").glob(pattern + ".jar")
    shutil.copy(ROOT / "agents_sdk/java/template/MyBot.java", ".")
    command = shlex.join(["java", "-cp", ":".join(map(str, jars)), "MyBot.java"])
    played = report(
        "run --matches 2 --move-time 10s", agents("bot=cmd:" + command, "builtin:random")
    )
    assert faults(played) == {"bot": 0, "random": 0}
