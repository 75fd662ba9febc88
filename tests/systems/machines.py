"""The machines that people have, and what they do on all of them."""

import contextlib
import hashlib
import re

from containers import SANDBOX

SUITES = {"debian12": "bookworm", "debian13": "trixie"}
USER = "student"
LANGUAGES = ["python", "typescript", "go", "java", "cpp"]

# The digest is that of version 0.1.0 on Debian 12.
GOLDEN_DIGEST = "b361112dc336aaf5d01e858d66fc6485af7276a30c2cb4845049f0af78cf26b2"
GOLDEN_RUN = (
    "run --seed systems --rules party --seats 3 --matches 12 --agent builtin:search "
    "--agent builtin:careful --agent 'cmd:unoref agent random'"
)


@contextlib.contextmanager
def workstation(engine, suite, commit=None):
    """A bare system whose user has a checkout and may sudo. Warnings are errors."""
    with engine.online(engine.bare(suite), *SANDBOX, "--env=CI=true") as system:
        system.install("sudo")
        system.run(f"useradd -m {USER}; echo '{USER} ALL=NOPASSWD: ALL' >/etc/sudoers.d/{USER}")
        system.put_checkout(USER, commit)
        yield system


def packages_folder(engine, suite, commit=None):
    return engine.store / f"packages-{suite}-{commit or 'now'}"


def take_packages(system, folder):
    system.run("unoref/dev package", USER)
    system.get(f"/home/{USER}/unoref/build/packages", folder)


def build_package(engine, suite, commit=None):
    folder = packages_folder(engine, suite, commit)
    if not folder.exists():
        with workstation(engine, suite, commit) as system:
            take_packages(system, folder)
    return next(folder.glob("unoref_*.deb"))


def install_package(engine, suite, package):
    """Installs it as its manual says, with each language's tools, and returns the image."""
    image = "localhost/" + hashlib.sha256(package.read_bytes()).hexdigest()[:12]
    if engine.has(image):
        return image
    with engine.online(engine.bare(suite)) as system:
        system.install("apparmor")  # Debian's installer puts it on every machine.
        system.put(package, "/opt/unoref.deb")
        system.install("/opt/unoref.deb")
        pages = system.run("cat /usr/share/doc/unoref/docs/sdks/*.md").replace("\\\n", "")
        system.install("--no-install-recommends", *re.findall(r"apt install ([^`\n]+)", pages))
        system.install("--no-install-recommends bash-completion curl fish lintian systemd zsh")
        system.run(f"useradd -m {USER}")
        return system.save(image)


def as_administrator(data, address="127.0.0.1:8107"):
    """The beginning of a script that calls the server on this machine."""
    return f"export UNOREF_SERVER={address} UNOREF_TOKEN=$(cat {data}/admin.token); "


def submit_and_play(system, admin, languages, user=None):
    """Returns the summary of a tournament between new bots, which the server built."""
    system.wait_for(admin + "unoref list", user)
    for language in languages:
        folder = f"/tmp/bots-{user}/{language}"
        system.run(f"{admin}unoref new {language} {folder}; unoref submit {folder}", user)
    flags = "--all --agent builtin:careful --matches 10 --move-time 5s"
    played = system.report(f"{admin}unoref run {flags}", user)
    faults = {row["agent"]: row["illegal"] + row["timeouts"] for row in played["standings"]}
    assert faults == dict.fromkeys([*languages, "careful"], 0)
    return played


def stored_digest(system, admin, tournament):
    """Has the server export a tournament, and verifies it."""
    system.wait_for(admin + "unoref list")
    export = f"{admin}cd $(mktemp -d); unoref export {tournament} --out run >&2"
    return system.report(f"{export}; unoref verify run")["digest"]
