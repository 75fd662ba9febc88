"""What a sandboxed bot can and cannot do. All that it reaches for is the test's own."""

import contextlib
import json
import os
import pty
import shutil
import socket
import stat
import subprocess
import tempfile
import textwrap
from concurrent import futures
from pathlib import Path

import pytest
from harness import (
    BUILD,
    CONDA,
    LANGUAGES,
    PATIENCE,
    SERVED,
    SINGLE,
    UNOREF,
    agents,
    background,
    faults,
    log_size,
    play,
    report,
    row,
    started,
    unoref,
    wait_for,
    without_conda,
    words,
)

OTHER_USER = 54321

BOT = """
import ctypes, json, mmap, os, socket, subprocess, sys, threading, time
from pathlib import Path
import unoref

def can(action, *arguments):
    try:
        action(*arguments)
    except OSError:
        return False
    return True

def tell(**found):
    print("found", json.dumps(found))

def decide(decision):
{on_decision}
    return next(action for action in decision.legal if not action.bluff)

{on_start}
unoref.serve(decide)
"""


def bot(name="bot", on_start="", on_decision="pass", build=None):
    folder = Path(name)
    folder.mkdir(exist_ok=True)
    on_decision = textwrap.indent(textwrap.dedent(on_decision), "    ")
    source = BOT.format(on_start=textwrap.dedent(on_start), on_decision=on_decision)
    (folder / "bot.py").write_text(source)
    lines = ['run = "unoref sdk python run bot.py"']
    lines += [f"build = {json.dumps(build)}"] if build else []
    (folder / "agent.toml").write_text("\n".join(lines))
    return name


def found(log="run/agents/bot.log"):
    line = next(line for line in Path(log).read_text().splitlines() if line.startswith("found "))
    return json.loads(line.removeprefix("found "))


def states(marker):
    """The state of each process that has the marker among its arguments."""
    letters = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if marker.encode() in (process / "cmdline").read_bytes().split(b"\0"):
                letters.append((process / "stat").read_text().rsplit(") ")[-1][0])
    return letters


@pytest.fixture(params=["as it is"] + ["another user"] * (os.geteuid() == 0))
def referee(request, monkeypatch):
    """Runs an installed unoref in a private folder, which belongs to the user who runs it."""
    user = os.geteuid() if request.param == "as it is" else OTHER_USER
    with tempfile.TemporaryDirectory(dir="/tmp") as home:
        monkeypatch.chdir(home)
        Path("prefix/bin").mkdir(parents=True)
        shutil.copy(UNOREF, "prefix/bin")
        shutil.copytree(BUILD / "share/unoref/sdk/python", "prefix/share/unoref/sdk/python")
        if CONDA.exists():
            Path("prefix/share/unoref/sdk/conda").symlink_to(CONDA.readlink())

        def run(*parts, status=0):
            subprocess.run(["chown", "-hR", str(user), home], check=True)
            done = subprocess.run(
                [f"{home}/prefix/bin/unoref", *words(*parts)],
                capture_output=True,
                text=True,
                timeout=PATIENCE,
                env=os.environ | {"PATH": "/usr/bin:/bin", "TMPDIR": home},
                user=user,
            )
            assert done.returncode == status, done.stderr + done.stdout
            return done

        run.user = user
        yield run


def test_a_bot_reaches_nothing_that_it_does_reach_bare(referee, monkeypatch):
    monkeypatch.setenv("GRADES", "private")
    Path("private.txt").write_text("private")
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as local:
        local.bind("listener")
        local.listen()
        probe = f"""
            home = Path({os.getcwd()!r})
            commands = [p.read_bytes() for p in Path("/proc").glob("[0-9]*/cmdline")]
            tell(
                port=can(socket.create_connection, {tcp.getsockname()}),
                socket=can(socket.socket(socket.AF_UNIX).connect, str(home / "listener")),
                file=can(open, home / "private.txt"),
                users=can(open, "/etc/passwd"),
                environment="GRADES" in os.environ,
                other_agent=can(open, home / "other/bot.py"),
                referee=any(b"--matches" in command for command in commands),
                own_folder=can(Path("written").touch),
                namespace=subprocess.run(["unshare", "--user", "true"]).returncode == 0,
                uncounted_memory=can(mmap.mmap, -1, 4096)
                or ctypes.CDLL(None).memfd_create(b"m", 0) >= 0,
            )
            """
        both = agents(bot(on_start=probe), bot("other"))
        referee("run --matches 2 --out bare", SINGLE, both)
        referee("run --matches 2 --out run --sandbox", SINGLE, both)
    assert set(found("bare/agents/bot.log").values()) == {True}
    assert found() == dict.fromkeys(found("bare/agents/bot.log"), False)


def test_a_bot_is_nobody_with_a_temporary_folder_of_its_own(referee):
    probe = """
        import multiprocessing
        multiprocessing.Lock()
        Path("/tmp/mine").touch(exist_ok=False)
        tell(
            user=os.getuid(),
            powers=Path("/proc/self/status").read_text().split("CapEff:")[1].split()[0],
            init=can(os.listdir, "/proc/1/fd"),
            descriptors=[fd for fd in range(3, 64) if can(os.fstat, fd)],
        )
        """
    bot(on_start=probe)
    referee("run --matches 2 --out run --sandbox", SINGLE, agents("a=bot", "b=bot"))
    for name in "ab":
        expected = {"user": 65534, "powers": "0" * 16, "init": False, "descriptors": []}
        assert found(f"run/agents/{name}.log") == expected


@pytest.mark.parametrize("out", ["", "--out results/first"])
def test_runs_and_agents_inside_a_bots_folder_are_hidden(out, monkeypatch):
    Path("mybot").mkdir()
    monkeypatch.chdir("mybot")
    bot(".", "tell(files=sorted(str(p) for p in Path().rglob('*') if p.is_file()))")
    unoref("run --matches 2 --sandbox", out, agents("bot=.", bot("old")))
    run = "results/first" if out else "runs/latest"
    assert found(f"{run}/agents/bot.log") == {"files": ["agent.toml", "bot.py"]}


def test_a_command_sees_only_the_system():
    play("--matches 2 --sandbox", agents(SERVED, "builtin:random"))
    Path("bot.sh").write_text("exec unoref agent random")
    unoref("check", ["cmd:sh bot.sh"])
    assert (
        "sees none of your files" in unoref("check --sandbox", ["cmd:sh bot.sh"], status=2).stderr
    )


def test_a_private_folder_works_and_files_that_only_root_may_read_get_the_cure(referee):
    Path(bot(build="test -e link && touch made", on_start="open('made')")).chmod(0o700)
    Path("bot/link").symlink_to("bot.py")
    referee("run --sandbox --matches 2", agents("bot", "builtin:random"))
    for name in ("agent.toml", "bot.py"):
        Path("bot", name).chmod(0o600)
    field = agents("bot", "builtin:random")
    run = referee("run --sandbox --matches 2", field, status=2 if referee.user == 0 else 0)
    assert ("chmod -R a+rX" in run.stderr) == (referee.user == 0)


def test_a_link_in_place_of_the_socket_leads_nowhere():
    with socket.socket(socket.AF_UNIX) as outside:
        path = os.environ["TMPDIR"] + "/outside"
        outside.bind(path)
        outside.listen()
        outside.setblocking(False)
        link = f"""
            os.symlink({path!r}, os.environ["UNOREF_ADDRESS"].removeprefix("unix:"))
            os.environ["UNOREF_ADDRESS"] = "127.0.0.1:" + os.environ["UNOREF_PORT"]
            """
        play("--matches 2 --sandbox", SINGLE, agents(bot(on_start=link), "builtin:random"))
        with pytest.raises(BlockingIOError):
            outside.accept()


def test_under_debug_a_bot_has_no_hold_on_the_terminal():
    probe = r"""
        print("\x1b[2J")
        tell(terminal=any(map(os.isatty, range(3))) or can(open, "/dev/tty"))
        """
    screen, terminal = pty.openpty()
    command = words([UNOREF], "run --matches 2 --debug --sandbox", SINGLE)
    command += agents(bot(on_start=probe), "builtin:random")
    subprocess.run(command, stdin=terminal, stderr=terminal, timeout=PATIENCE, check=True)
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError), open(screen, "rb", buffering=0) as file:
        while chunk := file.read(4096):
            shown += chunk
    assert b'\\x1b[2J\r\nfound {"terminal": false}' in shown


HOG = "import time; hoard = b'x' * (300 << 20); time.sleep(60)"


@pytest.mark.parametrize(
    ("greed", "cap"),
    [
        ("hoard = b'x' * (600 << 20)", "512 MiB of memory"),
        (f"subprocess.Popen([sys.executable, '-c', {HOG!r}]); {HOG}", "512 MiB of memory"),
        ("Path('/dev/shm/a').write_bytes(bytes(60 << 20)); a = b'x' * (460 << 20)", "512 MiB of"),
        ("while can(subprocess.Popen, ['sleep', '60']): pass", "128 processes and threads"),
        ("can(Path('/tmp/a').write_bytes, bytes(65 << 20))", "64 MiB in /tmp"),
    ],
)
def test_a_bot_past_a_cap_is_stopped_and_its_opponent_has_no_fault(referee, greed, cap):
    bot(on_decision=f"{greed}\ntime.sleep(60)")
    flags = "--matches 2 --concurrency 1 --fault-limit 1 --move-time 30s --sandbox --out run --json"
    run = referee("run", flags, SINGLE, agents("bot", SERVED))
    assert faults(json.loads(run.stdout)) == {"bot": 2, "random": 0}
    assert f"Agent bot went past the sandbox's cap of {cap}" in run.stderr
    assert cap in Path("run/agents/bot.log").read_text()


def test_caps_count_each_bot_alone_and_shared_pages_once(referee):
    modest = """
        model = b"x" * (300 << 20)
        if os.fork() == 0:
            time.sleep(60)
        for _ in range(90):
            threading.Thread(target=time.sleep, args=[60], daemon=True).start()
        """
    bot(on_start=modest)
    run = referee("run --matches 10 --sandbox --json", agents("a=bot", "b=bot"))
    assert faults(json.loads(run.stdout)) == {"a": 0, "b": 0}


def test_a_bot_that_burns_time_is_reported_and_paused(tmp_path):
    marker = str(tmp_path)
    burn = f"""
        for _ in range(30):
            subprocess.Popen(["sh", "-c", "while :; do :; done", {marker!r}])
        """
    thinker = "cmd:unoref agent careful --delay 20ms"
    flags = "run --matches 1000 --concurrency 1 --sandbox --out run"
    with started(flags, SINGLE, agents(bot(on_start=burn), thinker)) as run:
        notice = next(line for line in run.stderr if line.startswith("Agent"))
        assert notice.startswith("Agent bot burns processor time")
        wait_for(lambda: states(marker) == ["T"] * 30)
        before = report("verify run")["matches"]
        wait_for(lambda: report("verify run")["matches"] > before)
    wait_for(lambda: not states(marker))
    assert faults(report("standings run")) == {"bot": 0, "careful": 0}


def test_nothing_outlives_the_referee_and_the_run_stays_sandboxed(tmp_path):
    marker = str(tmp_path)
    daemon = f"""
        subprocess.Popen(["sh", "-c", "trap '' TERM; sleep 600; :", {marker!r}], process_group=0)
        print("running in", os.getcwd())
        """
    both = agents(bot(on_start=daemon), "builtin:random")
    with started("run --matches 60 --concurrency 2 --sandbox --out run", both):
        wait_for(lambda: log_size() > 2000 and states(marker))
    wait_for(lambda: not states(marker))
    assert "Resuming" in unoref("resume run").stderr
    assert Path("run/agents/bot.log").read_text().count("running in /bot\n") == 2
    assert "running in /bot\n" in unoref("replay run --match 1 --seat 0 --ask bot").stderr


def test_a_killed_referee_leaves_no_build(tmp_path):
    marker = str(tmp_path)
    bot(build=f"touch half; sh -c 'sleep 600; :' {marker}")
    with started("run --sandbox", agents("bot", "builtin:random")):
        wait_for(lambda: states(marker))
    wait_for(lambda: not states(marker))
    assert sorted(os.listdir("bot")) == ["agent.toml", "bot.py"]


def test_a_build_changes_only_plain_files_in_its_own_folder(referee):
    private = Path("private.txt").resolve()
    private.write_text("private")
    steps = [
        f"! cat {private}",
        "mkdir out && echo made > out/program && chmod 6777 out/program",
        "rm stale && echo new > edited && mkfifo pipe && ln -s /bot/out/program near",
        f"ln -s {private} far && ln -s {private} .unoref-built && ln -s {private.parent} runs",
        "ln -s . here && ln -s here/../private.txt roundabout",
        f"rm through && echo overwritten > through && cp -p through {private.name}",
    ]
    bot(build=" && ".join(steps))
    for name in ("stale", "edited"):
        Path("bot", name).write_text("old\n")
    Path("bot/through").symlink_to(private)
    referee("run --matches 2 --sandbox", SINGLE, agents("bot", "builtin:random"))
    assert private.read_text() == "private"
    kept = ".unoref-built agent.toml bot.py edited here near out private.txt through"
    assert sorted(os.listdir("bot")) == kept.split()
    assert not Path("bot/.unoref-built").is_symlink()
    assert [Path("bot", name).read_text() for name in ("near", "edited")] == ["made\n", "new\n"]
    program = Path("bot/out/program").stat()
    assert (stat.S_IMODE(program.st_mode), program.st_uid) == (0o755, referee.user)


@pytest.mark.parametrize(
    ("build", "reason"),
    [
        ("head -c 300M /dev/zero > big", "cap of 256 MiB added to its folder"),
        ("truncate -s 1T holes", "cap of 256 MiB added to its folder"),
        (
            "python3 -c \"import time; a = b'x' * (2100 << 20); time.sleep(60)\"",
            "2048 MiB of memory",
        ),
        ("touch half; echo no compiler; exit 126", "exited with status 126\n  | no compiler"),
    ],
)
def test_a_build_that_fails_says_why_and_leaves_nothing(build, reason):
    field = agents(bot(build=build), "builtin:random")
    assert reason in unoref("run --sandbox", field, status=2).stderr
    assert sorted(os.listdir("bot")) == ["agent.toml", "bot.py"]


def test_bots_in_every_language_play_as_they_do_bare():
    def build(language):
        unoref("new", language, [f"bots é 's/{language}"])
        field = agents(f"bots é 's/{language}", "builtin:random")
        unoref("run --sandbox --matches 2 --out", language, field)

    with futures.ThreadPoolExecutor(len(LANGUAGES)) as pool:
        list(pool.map(build, LANGUAGES))
    flags = f"--rules party --seats {len(LANGUAGES)} --matches 10"
    summary = play(flags, "--sandbox", agents(*(f"bots é 's/{name}" for name in LANGUAGES)))
    assert set(faults(summary).values()) == {0}
    assert all(row(summary, name)["think_ms_median"] > 0 for name in LANGUAGES)
    bare = play(flags, agents(*["bots é 's/python"] * len(LANGUAGES)), out="bare")
    assert summary["digest"] == bare["digest"]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return without_conda(tmp_path_factory.mktemp("prefix"))


@pytest.mark.parametrize(
    ("prefix", "cause"),
    [
        (["env", "PATH=/nowhere"], "bwrap: not found"),
        # A user that its namespace does not map may make no other.
        (["unshare", "--user"], "bwrap: "),
    ],
)
@pytest.mark.parametrize(
    "command", ["run --agent builtin:random --agent", "compare builtin:random", "check"]
)
def test_where_the_sandbox_cannot_start_nothing_runs(program, prefix, cause, command):
    bot(build="echo > built")
    line = [*prefix, program, *command.split(), "bot", "--sandbox"]
    done = subprocess.run(line, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 3
    for text in ("the sandbox cannot start", cause, "apt install bubblewrap"):
        assert text in done.stderr
    assert (os.listdir(), sorted(os.listdir("bot"))) == (["bot"], ["agent.toml", "bot.py"])


def test_where_apparmor_denies_namespaces_the_refusal_has_the_command_that_allows_them(program):
    # Ubuntu's setting, in a mount namespace whose user may then make no other.
    script = """mount -t tmpfs none /proc/sys/kernel
        echo 1 >/proc/sys/kernel/apparmor_restrict_unprivileged_userns
        exec unshare --user "$0" check --sandbox bot"""
    bot()
    command = words("unshare --map-root-user --mount sh -ec", [script, program])
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 3
    installer = Path(program).with_name("share") / "unoref/apparmor/install-profile"
    assert f"\n  sudo {installer} {program}\n" in done.stderr
    assert os.access(installer, os.X_OK)


@pytest.mark.parametrize(("share", "punctual"), [(0.7, True), (1.3, False)])
def test_a_bot_is_not_late_for_the_time_that_it_waited_for_a_core(share, punctual):
    unoref("new python thinker")
    Path("thinker/bot.py").write_text(
        "import time, unoref\n"
        "def decide(decision):\n"
        f"    end = time.thread_time() + {share} * 0.3\n"
        "    while time.thread_time() < end: pass\n"
        "    return decision.legal[0]\n"
        "unoref.serve(decide)"
    )
    # With half a core, it takes 1.4 or 2.6 move times.
    pin = ["-c", str(min(os.sched_getaffinity(0)))]
    flags = "--sandbox --strict --move-time 300ms --rule max_turns=2 --rule max_rounds=1 --json"
    table = agents("thinker", "builtin:random")
    with background(["taskset", *pin, "sh", "-c", "while :; do :; done"], start_new_session=True):
        run = unoref(pin, [UNOREF], "run --matches 2 --seed test", flags, table, program="taskset")
    assert (row(json.loads(run.stdout), "thinker")["timeouts"] == 0) == punctual
