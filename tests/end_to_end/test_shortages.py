"""The machine runs short of something. That is never a bot's fault."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import PATIENCE, SINGLE, UNOREF, agents, faults, report, words

ISOLATED = "bwrap --unshare-user --uid 0 --cap-add ALL --unshare-net"
ISOLATED += " --die-with-parent --dev-bind / /"
FIELD = agents(*["cmd:unoref agent random"] * 16)
RUN = f"run --keep-going --matches 2 --format gauntlet {SINGLE} --out run"


@pytest.fixture
def limited(monkeypatch):
    """Runs unoref after a line of shell, in namespaces of its own, so that only it is limited."""
    # The limit on processes does not hold for root.
    user = os.geteuid() or 54321
    with tempfile.TemporaryDirectory(dir="/tmp") as home:
        monkeypatch.chdir(home)
        os.chown(home, user, -1)
        program = shutil.copy(UNOREF, home)

        def run(line, *parts):
            shell = ["bash", "-c", f'{line}; exec "$@"', "-", program, *words(*parts)]
            return subprocess.run(
                words(ISOLATED, shell),
                capture_output=True,
                text=True,
                timeout=PATIENCE,
                env=os.environ | {"TMPDIR": home},
                user=user,
            )

        yield run


@pytest.mark.parametrize(
    ("line", "limits", "named"),
    [
        ("ulimit -n {}", [12, 58, 59, 60, 61, 70, 75], "ulimit -n"),
        ("ulimit -u {}", [2, 20, 40, 70, 100], "ulimit -u"),
        ("ulimit -v {}000", [200, 250], "ulimit -v"),
        ("echo 40000 4000{} >/proc/sys/net/ipv4/ip_local_port_range", [5], "ip_local_port_range"),
    ],
)
def test_a_run_that_is_short_of_something_names_it_and_resumes_with_no_fault(
    limited, line, limits, named
):
    stopped = 0
    for limit in limits:
        done = limited(line.format(limit), RUN, FIELD)
        assert "retired" not in done.stderr
        assert done.returncode in (0, 3), done.stderr
        if done.returncode == 3:
            stopped += 1
            assert named in done.stderr
        assert set(faults(report("resume run")).values()) == {0}
        shutil.rmtree("run")
    assert stopped > len(limits) / 2


def test_a_bot_that_dies_as_the_kernel_kills_for_memory_has_no_fault(limited):
    # The kernel's own count, which the bot raises as it is killed.
    Path("vmstat").write_text("oom_kill 7\n")
    Path("vmstat").chmod(0o666)
    killed = (
        "killed=cmd:[ -e vmstat ] || exec unoref agent random; echo oom_kill 8 >vmstat; kill -9 $$"
    )
    done = limited("mount --bind vmstat /proc/vmstat", RUN, agents(killed, "builtin:random"))
    assert done.returncode == 3
    assert re.search("short of memory.*the kernel has just killed", done.stderr)
    Path("vmstat").unlink()
    assert faults(report("resume run")) == {"killed": 0, "random": 0}


def test_a_build_that_fails_in_a_shortage_is_not_called_broken(limited):
    Path("bot").mkdir()
    Path("bot/agent.toml").write_text("run = 'true'\nbuild = '(true | true | true | true)'")
    done = limited("ulimit -u 4", "check bot")
    assert (done.returncode, "ulimit -u is 4" in done.stderr) == (3, True)
