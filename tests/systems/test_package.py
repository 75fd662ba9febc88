"""The .deb, installed by apt on a system that has no checkout and is booted by systemd."""

import json
import shlex

import pytest
from machines import (
    GOLDEN_DIGEST,
    GOLDEN_RUN,
    LANGUAGES,
    USER,
    as_administrator,
    build_package,
    stored_digest,
    submit_and_play,
)

VERSION_0_1 = "47ba138"
ADMIN = as_administrator("/var/lib/unoref")


@pytest.fixture(scope="module")
def system(engine, installed, suite):
    with engine.booted(installed(suite)) as booted:
        yield booted


def test_lintian_finds_no_error_and_no_warning(system):
    assert system.run("lintian --fail-on error,warning /opt/unoref.deb", USER) == ""


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_new_bot_passes_in_the_sandbox_and_plays(system, language):
    system.run(f"unoref new {language} {language}", USER)
    assert system.report(f"unoref check --sandbox {language}", USER)["ok"]
    # Afresh, since the sandbox's build would otherwise be used.
    system.run(f"rm -r {language}; unoref new {language} {language}", USER)
    flags = f"--agent {language} --agent builtin:careful --matches 10 --move-time 5s"
    played = system.report(f"unoref run {flags}", USER)
    assert [row["illegal"] + row["timeouts"] for row in played["standings"]] == [0, 0]


def test_a_user_verifies_views_and_serves(system):
    system.run(f"unoref {GOLDEN_RUN} --out golden", USER)
    assert system.report("unoref verify golden", USER)["digest"] == GOLDEN_DIGEST
    system.run("unoref view golden --http 9000 &>view.log &", USER)
    shown = system.wait_for("curl -fs 127.0.0.1:9000/api/tournaments/local")
    assert json.loads(shown)["digest"] == GOLDEN_DIGEST
    system.run("unoref serve --data data --listen 9001 --http 9002 &>serve.log &", USER)
    submit_and_play(system, as_administrator("data", "127.0.0.1:9001"), ["python"], USER)


# Types a line and a tab at a real prompt, and prints the words that the shell then runs.
TYPIST = r"""
import os, pty, sys
shell, setup, typed = sys.argv[1:]
child, terminal = pty.fork()
if child == 0:
    os.execvpe(shell, [shell, "-i"], os.environ | {"TERM": "dumb"})
def until(sign):
    seen = b""
    while sign not in seen:
        seen += os.read(terminal, 4096)
    return seen
os.write(terminal, f"{setup}; printf 'rea%s' dy\n".encode())
until(b"ready")
os.write(terminal, f"{typed}\t\x01printf '<%s>' \x05 done\n".encode())
print(until(b"<done>").decode())
"""


SHELLS = {
    "bash": ". /usr/share/bash-completion/bash_completion",
    "zsh": "bindkey -e; autoload compinit; compinit",
    "fish": "true",
}


@pytest.mark.parametrize("shell", SHELLS)
def test_a_tab_completes_commands_flags_choices_and_files(system, shell):
    system.run("touch .zshrc; mkdir -p a-folder", USER)
    for typed, completed in {
        "unoref stan": "<standings>",
        "unoref run --mo": "<--move-time>",
        "unoref run --format sw": "<swiss>",
        "unoref verify a-f": "<a-folder",
    }.items():
        command = shlex.join(
            ["timeout", "60", "python3", "-c", TYPIST, shell, SHELLS[shell], typed]
        )
        assert completed in system.run(command, USER)


def test_the_apparmor_profile_is_installed_only_where_it_can_be_loaded(system, suite):
    if suite == "bookworm":
        system.run("test ! -e /etc/apparmor.d/unoref")
        return
    system.run("/usr/share/unoref/apparmor/install-profile '/home/a b/build/unoref'")
    for profile in system.run("ls /etc/apparmor.d/unoref /etc/apparmor.d/unoref-*").split():
        system.run(f"apparmor_parser --skip-kernel-load --skip-cache {profile}")
    system.run("grep -F '\"/home/a b/build/unoref\"' /etc/apparmor.d/unoref-*")


def test_the_unit_is_off_until_enabled_and_then_keeps_its_results_over_a_restart(system):
    assert system.attempt("systemctl is-enabled unoref").stdout == "disabled\n"
    assert system.attempt("systemctl is-active unoref").stdout == "inactive\n"
    system.run("systemctl enable --now unoref")
    played = submit_and_play(system, ADMIN, LANGUAGES)
    assert system.run("stat -c %U /proc/$(systemctl show -P MainPID unoref)") == "unoref"
    system.run("systemctl restart unoref")
    assert stored_digest(system, ADMIN, played["tournament"]) == played["digest"]
    system.run("systemctl stop unoref")
    assert system.run("systemctl show -P Result unoref") == "success"


@pytest.mark.slow
def test_an_upgrade_from_version_0_1_keeps_a_servers_data_and_a_users_runs(engine, package):
    with engine.online(engine.bare("bookworm")) as system:
        system.put(build_package(engine, "bookworm", VERSION_0_1), "/opt/old.deb")
        system.put(package("bookworm"), "/opt/new.deb")
        system.install("/opt/old.deb systemd")
        system.install("--download-only /opt/new.deb")
        image = system.save("localhost/version-0.1")
    with engine.booted(image) as system:
        # As its manual said.
        system.run("""useradd --system --home-dir /var/lib/unoref --shell /usr/sbin/nologin unoref
            cp /usr/share/doc/unoref/deploy/unoref.service /etc/systemd/system/
            systemctl enable --now unoref""")
        played = submit_and_play(system, ADMIN, ["python"])
        token = system.report(ADMIN + "unoref user add author")["users"][0]["token"]
        system.run(f"unoref {GOLDEN_RUN} --out golden")

        system.run("apt-get install -y /opt/new.deb")
        running = "/proc/$(systemctl show -P MainPID unoref)/exe"
        assert not system.run(f"{running} --version").startswith("unoref 0.1.")
        assert system.run("systemctl is-enabled unoref") == "enabled"
        assert stored_digest(system, ADMIN, played["tournament"]) == played["digest"]
        again = f"{ADMIN}UNOREF_TOKEN={token} unoref run --all --agent builtin:random --matches 2"
        assert system.report(again)["complete"]
        assert system.report("unoref resume golden")["digest"] == GOLDEN_DIGEST

        system.run("rm /etc/systemd/system/unoref.service; systemctl reenable --now unoref")
        system.run("systemctl restart unoref")
        assert stored_digest(system, ADMIN, played["tournament"]) == played["digest"]
        system.run("apt-get purge -y unoref; test -e /var/lib/unoref/postgres/PG_VERSION")
        assert system.attempt("systemctl is-active unoref").stdout == "inactive\n"
