"""Bare systems, made by debootstrap and run by podman in a store of their own."""

import contextlib
import json
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 2700  # Seconds, after which a step has hung.

# What docs/deploying.md says that the sandbox needs.
SANDBOX = ["--security-opt=seccomp=unconfined", "--security-opt=unmask=/proc/*"]
SANDBOX += ["--security-opt=apparmor=unconfined"]
# podman's own are more than root may have on some machines.
LIMITS = ["--ulimit=nofile=16384:16384", "--ulimit=nproc=16384:16384"]
AUTHORITIES = Path("/usr/local/share/ca-certificates")


def call(*command, status=0, **options):
    options = {"capture_output": True, "text": True, "timeout": PATIENCE} | options
    done = subprocess.run(list(map(str, command)), **options)
    assert status in (None, done.returncode), f"{done.stdout[-8000:]}\n{done.stderr[-8000:]}"
    return done


class Container:
    def __init__(self, engine, name):
        self.engine, self.name = engine, name

    def attempt(self, script, user=None, status=None):
        """Runs a script in bash, in the user's home."""
        who = ["--user", user] if user else []
        script = f"cd; set -eo pipefail; {script}"
        return self.engine.podman("exec", *who, self.name, "bash", "-c", script, status=status)

    def run(self, script, user=None):
        return self.attempt(script, user, status=0).stdout.strip()

    def report(self, script, user=None):
        return json.loads(self.run(script + " --json", user))

    def wait_for(self, script, user=None):
        deadline = time.monotonic() + 120
        while (done := self.attempt(script, user)).returncode != 0:
            assert time.monotonic() < deadline, done.stdout + done.stderr
            time.sleep(0.1)
        return done.stdout.strip()

    def install(self, *packages):
        self.run(f"apt-get update; apt-get install -y {' '.join(packages)}")

    def put(self, file, path):
        self.engine.podman("cp", file, f"{self.name}:{path}")

    def get(self, path, folder):
        self.engine.podman("cp", f"{self.name}:{path}", folder)

    def put_checkout(self, user, commit=None):
        """Gives a user the folder ~/unoref: a commit, or else the files as they are now."""
        git = ["git", "-c", "safe.directory=*", "-C", ROOT]
        with tempfile.NamedTemporaryFile() as archive:
            if commit:
                call(*git, "archive", "-o", archive.name, commit)
            else:
                names = call(*git, "ls-files", "-zco", "--exclude-standard").stdout
                flags = ["--null", "--ignore-failed-read", "-T", "-"]
                call("tar", "-C", ROOT, "-cf", archive.name, *flags, input=names)
            Path(archive.name).chmod(0o644)
            self.put(archive.name, "/tmp/checkout.tar")
        self.run("mkdir unoref; tar -C unoref -xf /tmp/checkout.tar", user)

    def save(self, image, *settings):
        self.engine.podman("commit", *(f"--change={each}" for each in settings), self.name, image)
        return image


class Engine:
    def __init__(self, store):
        self.store = store

    def podman(self, *arguments, **options):
        places = [f"--{flag}={self.store / flag}" for flag in ("root", "runroot", "tmpdir")]
        # These need no systemd on this machine, and runc takes either version of cgroups.
        plain = ["--runtime=runc", "--cgroup-manager=cgroupfs", "--events-backend=none"]
        return call("podman", *places, *plain, *arguments, **options)

    def has(self, image):
        return self.podman("image", "exists", image, status=None).returncode == 0

    def bare(self, suite):
        """The image of a minimal Debian, which trusts the authorities that this machine adds."""
        image = f"localhost/{suite}"
        if self.has(image):
            return image
        with tempfile.TemporaryDirectory(dir=self.store) as scratch:
            root, archive = Path(scratch, "root"), Path(scratch, "root.tar")
            call("debootstrap", "--variant=minbase", "--include=ca-certificates", suite, root)
            if AUTHORITIES.exists():
                shutil.copytree(AUTHORITIES, f"{root}{AUTHORITIES}", dirs_exist_ok=True)
                call("chroot", root, "update-ca-certificates")
            call("tar", "-C", root, "--exclude=*.deb", "-cf", archive, ".")
            settings = [
                "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
                "LANG=C.UTF-8",
                "DEBIAN_FRONTEND=noninteractive",
                "NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt",
            ]
            self.podman("import", *(f"--change=ENV {each}" for each in settings), archive, image)
        return image

    @contextlib.contextmanager
    def started(self, *arguments):
        name = self.podman("run", "--detach", "--pids-limit=-1", *LIMITS, *arguments).stdout.strip()
        try:
            yield Container(self, name)
        finally:
            self.podman("rm", "--force", "--volumes", "--time=0", name)

    def online(self, image, *flags):
        """Only these containers have a network, to fetch packages."""
        return self.started("--network=host", *flags, image, "bash", "-c", "sleep infinity & wait")

    @contextlib.contextmanager
    def booted(self, image):
        # The container shares this machine's kernel, whose settings it must leave alone.
        start = "systemctl mask systemd-sysctl systemd-binfmt apparmor; exec /lib/systemd/systemd"
        flags = ["--network=none", "--systemd=always", *SANDBOX]
        flags += ["--cap-add=SYS_ADMIN,NET_ADMIN,SYS_PTRACE"]
        with self.started(*flags, image, "sh", "-c", start) as system:
            system.wait_for("systemctl is-active multi-user.target")
            yield system
