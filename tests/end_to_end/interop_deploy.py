"""Checks deploy/ against the tools that read it, for `./dev interop`. tests/systems runs it."""

import contextlib
import fcntl
import http.client
import json
import os
import pwd
import re
import shutil
import ssl
import subprocess
import tempfile
from pathlib import Path

import pytest
import yaml
from harness import (
    PATIENCE,
    ROOT,
    UNOREF,
    daemon,
    free_ports,
    log_size,
    report,
    started,
    unoref,
    wait_for,
    words,
)
from harness import http as fetch
from hosting import bot_folder

DEPLOY = ROOT / "deploy"
DOCKERFILE = (DEPLOY / "Dockerfile").read_text()
ENTRYPOINT = json.loads(re.search(r"^ENTRYPOINT (.*)", DOCKERFILE, re.MULTILINE)[1])
UNIT = (DEPLOY / "unoref.service").read_text()
PASSWORD = "the database's own"
TOKEN = "0123456789abcdef"
SERVER_SECRETS = {
    ("unoref-server", "database-url"): "postgresql://unoref@database:5432/unoref",
    ("unoref-server", "database-password"): PASSWORD,
}


class Machine:
    """Runs deployed command lines without root, in one folder and on loopback."""

    def __init__(self, home):
        self.home, self.user = home, os.geteuid() or pwd.getpwnam("nobody").pw_uid
        self.ports = dict(zip((8107, 8108, 5432), free_ports(3), strict=True))
        self.program = shutil.copy(UNOREF, home)
        self.data = self.folder("data")
        os.chown(home, self.user, -1)

    def folder(self, name):
        (self.home / name).mkdir()
        os.chown(self.home / name, self.user, -1)
        return self.home / name

    def local(self, text, data=None):
        text = text.replace("/usr/bin/unoref", self.program)
        text = text.replace("/var/lib/unoref", str(data or self.data))
        text = re.sub(r"[\w.]+(?=:\d{4}\b)", "127.0.0.1", text)
        return re.sub(r"\b(8107|8108|5432)\b", lambda port: str(self.ports[int(port[0])]), text)

    def options(self, environment):
        path = {"PATH": f"{self.home}:/usr/bin:/bin"}
        return {"user": self.user, "cwd": self.home, "env": path | environment}

    def run(self, command, **environment):
        command = [self.local(word) for word in command]
        subprocess.run(command, check=True, timeout=PATIENCE, **self.options(environment))

    @contextlib.contextmanager
    def running(self, command, port=None, data=None, **environment):
        command = [self.local(word, data) for word in command]
        with daemon(command, self.ports.get(port), **self.options(environment)) as process:
            yield
        assert process.returncode == 0

    @contextlib.contextmanager
    def postgres(self, user, password):
        """Like PostgreSQL's image, it has a database named after its user."""
        programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
        (self.home / "password").write_text(password)
        (self.home / "password").chmod(0o644)
        self.run(words([programs / "initdb"], "-N -A scram-sha-256 --pwfile password pg -U", user))
        address = "--host=127.0.0.1 --port=5432"
        server = words([programs / "postgres"], "-D pg -h 127.0.0.1 --port=5432 -k", [""])
        with self.running(server, 5432):
            ready = words("pg_isready -q", self.local(address))
            wait_for(lambda: subprocess.run(ready).returncode == 0)
            self.run(words("createdb", address, "-U", user, user), PGPASSWORD=password)
            yield

    def administer(self, *parts):
        token = (self.data / "admin.token").read_text().strip()
        environment = {"UNOREF_SERVER": self.local("127.0.0.1:8107"), "UNOREF_TOKEN": token}
        return json.loads(unoref(*parts, "--json", env=os.environ | environment).stdout)

    def plays_a_submitted_bot(self):
        self.administer("submit", bot_folder("bot"))
        return self.administer("run --all --matches 2 --agent builtin:random")["complete"]


@pytest.fixture
def machine():
    with tempfile.TemporaryDirectory(dir="/tmp") as home:
        yield Machine(Path(home))


def test_the_image_has_each_package_that_an_sdk_page_installs():
    pages = sorted(ROOT.glob("docs/sdks/*.md"))
    assert pages
    for page in pages:
        wanted = re.search(r"apt install ([^`\n]+)", page.read_text().replace("\\\n", ""))[1]
        assert set(wanted.split()) <= set(DOCKERFILE.split()), page


def test_systemd_accepts_the_unit_and_notices_a_misspelt_directive(machine):
    def complaints(unit):
        Path("unoref.service").write_text(machine.local(unit))
        command = words("systemd-analyze verify --man=no --recursive-errors=no ./unoref.service")
        done = subprocess.run(command, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    assert complaints(UNIT) == (0, "")
    assert "ProtectHouse" in complaints(UNIT.replace("ProtectHome", "ProtectHouse"))[1]


def compose(password):
    command = words("docker-compose --env-file /dev/null -f", [DEPLOY / "compose.yaml"], "config")
    environment = os.environ | {"POSTGRES_PASSWORD": password}
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_compose_asks_for_a_password():
    done = compose("")
    assert done.returncode != 0
    assert "put one in deploy/.env" in done.stderr


def test_the_compose_files_commands_serve(machine):
    done = compose(PASSWORD)
    assert (done.returncode, done.stderr) == (0, "")
    services = yaml.safe_load(done.stdout)["services"]
    server, database = services["server"], services["database"]
    assert Path(server["build"]["context"], server["build"]["dockerfile"]).read_text() == DOCKERFILE
    account = [database["environment"][f"POSTGRES_{key}"] for key in ("USER", "PASSWORD")]
    with (
        machine.postgres(*account),
        machine.running(ENTRYPOINT + server["command"], 8108, **server["environment"]),
    ):
        assert machine.plays_a_submitted_bot()
        for service in services.values():
            machine.run(service["healthcheck"]["test"][1:])


def manifests(name):
    return list(yaml.safe_load_all((DEPLOY / "kubernetes" / f"{name}.yaml").read_text()))


@pytest.fixture(scope="module")
def create(tmp_path_factory):
    """Sends an object to a real API server with the namespace, and returns its answer."""
    home = tmp_path_factory.mktemp("kubernetes")
    (home / "tokens").write_text(f"{TOKEN},admin,admin,system:masters\n")
    subprocess.run(words("openssl genrsa -out key 2048"), cwd=home, check=True)
    client, peer, port = free_ports(3)
    store = f"http://127.0.0.1:{client}"
    etcd = words(
        f"etcd --listen-client-urls {store} --advertise-client-urls {store}",
        f"--listen-peer-urls http://127.0.0.1:{peer} --initial-advertise-peer-urls",
        f"http://127.0.0.1:{peer} --initial-cluster default=http://127.0.0.1:{peer}",
    )
    api = words(
        f"kube-apiserver --etcd-servers {store} --cert-dir . --token-auth-file tokens",
        f"--bind-address 127.0.0.1 --advertise-address 127.0.0.1 --secure-port {port}",
        "--endpoint-reconciler-type none --service-cluster-ip-range 10.0.0.0/24",
        "--service-account-key-file key --service-account-signing-key-file key",
        "--service-account-issuer test --disable-admission-plugins ServiceAccount",
    )

    def call(method, path, body=None):
        trust = ssl.create_default_context(cafile=home / "apiserver.crt")
        connection = http.client.HTTPSConnection("127.0.0.1", port, context=trust, timeout=PATIENCE)
        with contextlib.closing(connection):
            headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return response.status, response.headers["Warning"], response.read().decode()

    def post(manifest, dry_run=True):
        version, space = manifest["apiVersion"], manifest["metadata"].get("namespace")
        path = "/api/v1" if version == "v1" else f"/apis/{version}"
        path += f"/namespaces/{space}" if space else ""
        path += f"/{manifest['kind'].lower()}s?fieldValidation=Strict"
        return call("POST", path + ("&dryRun=All" if dry_run else ""), json.dumps(manifest))

    options = {"cwd": home, "env": {"PATH": os.environ["PATH"]}}
    with daemon(etcd, client, **options), daemon(api, port, **options) as process:
        wait_for(lambda: process.poll() is not None or call("GET", "/readyz")[0] == 200)
        assert post(manifests("namespace")[0], dry_run=False)[:2] == (201, None)
        yield post
        process.kill()


@pytest.mark.parametrize(
    "name", sorted({file.stem for file in DEPLOY.glob("kubernetes/*.yaml")} - {"namespace"})
)
def test_kubernetes_accepts_a_manifest_and_its_pods_with_no_warning(create, name):
    for manifest in manifests(name):
        status, warning, answer = create(manifest)
        assert (status, warning) == (201, None), answer
        if template := manifest["spec"].get("template"):
            pod = {"apiVersion": "v1", "kind": "Pod", "spec": template["spec"]}
            status, warning, answer = create(pod | {"metadata": manifest["metadata"]})
            assert (status, warning) == (201, None), answer
            # A server drops the fields of features that are off.
            assert ('"Unmasked"' in answer) == (manifest["kind"] == "Deployment")


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ('"readinessProbe"', '"readyProbe"', "unknown field"),
        ('"hostUsers": false', '"hostUsers": true', "procMount"),
    ],
)
def test_kubernetes_refuses_a_broken_manifest(create, right, wrong, cause):
    broken = json.dumps(manifests("server")[0]).replace(right, wrong)
    status, _, answer = create(json.loads(broken))
    assert status in (400, 422)
    assert cause in answer


def container(workload):
    (only,) = workload["spec"]["template"]["spec"]["containers"]
    return only


def launch(workload, secrets=None):
    """The command and the environment that a node would give it."""
    spec, environment = container(workload), {}
    for variable in spec.get("env", []):
        source = variable.get("valueFrom", {}).get("secretKeyRef")
        value = secrets[source["name"], source["key"]] if source else variable["value"]
        environment[variable["name"]] = value
    command = spec.get("command", ENTRYPOINT) + spec.get("args", [])
    expanded = [re.sub(r"\$\((\w+)\)", lambda name: environment[name[1]], w) for w in command]
    return expanded, environment


def test_the_clusters_server_has_its_worker_play(machine):
    (server, service), (workers,) = manifests("server"), manifests("workers")
    assert service["spec"]["selector"] == server["spec"]["template"]["metadata"]["labels"]
    assert f"--server={service['metadata']['name']}:8107" in container(workers)["args"]
    ports = {port["name"]: port["containerPort"] for port in container(server)["ports"]}
    (mount,) = (each for each in container(server)["volumeMounts"] if each["name"] == "token")
    token_file = Path(machine.local(mount["mountPath"]))
    token_file.write_text(TOKEN)
    token_file.chmod(0o444)
    command, environment = launch(server, SERVER_SECRETS)
    with (
        machine.postgres("unoref", PASSWORD),
        machine.running([*command, "--no-worker"], ports["http"], **environment),
    ):
        assert (machine.data / "admin.token").read_text() == TOKEN
        (added,) = machine.administer("user add cluster --worker")["users"]
        command, environment = launch(workers, {("unoref-worker", "token"): added["token"]})
        with machine.running(command, data=machine.folder("worker"), **environment):
            assert machine.plays_a_submitted_bot()
        for probe in ("readinessProbe", "livenessProbe"):
            target = container(server)[probe]["httpGet"]
            fetch(machine.local(f"http://127.0.0.1:{ports[target['port']]}{target['path']}"))


def test_the_clusters_servers_keep_a_tournament_going_through_a_rolling_update(machine):
    server = manifests("server")[0]
    assert server["spec"]["replicas"] == 2
    assert server["spec"]["strategy"]["rollingUpdate"]["maxUnavailable"] == 0
    command, environment = launch(server, SERVER_SECRETS)
    old_data = machine.folder("old")
    for data in (old_data, machine.data):
        (data / "admin.token").write_text(TOKEN)
        (data / "admin.token").chmod(0o444)
    # Pods have an address each, and these two have ports of their own instead.
    old_grpc, old_http = free_ports(2)
    old = [word.replace("0.0.0.0:8107", f"127.0.0.1:{old_grpc}") for word in command]
    old = [word.replace("0.0.0.0:8108", f"127.0.0.1:{old_http}") for word in old]
    machine.ports[old_http] = old_http
    flags = "run --seed a --matches 50000000 --agent builtin:careful --agent builtin:random"

    def tournament():
        (only,) = machine.administer("list")["tournaments"]
        return only

    with machine.postgres("unoref", PASSWORD), contextlib.ExitStack() as old_pod:
        old_pod.enter_context(machine.running(old, old_http, old_data, **environment))
        administrator = os.environ | {"UNOREF_TOKEN": TOKEN}
        with machine.running(command, 8108, **environment):
            with started(flags, f"--server 127.0.0.1:{old_grpc}", env=administrator):
                wait_for(lambda: machine.administer("list")["tournaments"])
            old_pod.close()
            before = tournament()
            assert before["state"] == "running"
            wait_for(lambda: tournament()["finished"] > before["finished"])


def test_the_jobs_give_the_digest_of_one_machine_even_if_a_pod_runs_twice(machine):
    contest = machine.home / "contest.toml"
    contest.write_text('seed = "a"\nmatches = 16\nagent = ["builtin:careful", "builtin:random"]')
    contest.chmod(0o644)
    (shards,), (merge,) = manifests("shards"), manifests("merge")
    command, environment = launch(shards)
    for index in [*range(shards["spec"]["completions"]), 0]:
        machine.run(command, JOB_COMPLETION_INDEX=str(index), **environment)
    command, environment = launch(merge)
    machine.run(command, **environment)
    whole = report("verify", [machine.home / "whole"])
    assert whole["digest"] == report("run", [contest])["digest"]


def test_a_shard_is_replaced_only_when_its_pod_is_gone(create):
    stored = json.loads(create(manifests("shards")[0])[2])
    assert stored["spec"]["podReplacementPolicy"] == "Failed"


@contextlib.contextmanager
def mounted(folder, at):
    """As NFS does, it passes on the locks of files, and keeps those of folders to itself."""
    os.mkdir(at)
    flags = "-f --no-allow-other --multithreaded --enable-lock-forwarding"
    with daemon(words("bindfs", flags, folder, at)):
        wait_for(lambda: os.path.ismount(at))
        yield


def test_a_run_has_one_writer_among_machines_that_share_its_folder():
    os.mkdir("shared")
    with mounted("shared", "here"), mounted("shared", "there"):
        slow = ["--agent", "cmd:unoref agent random --delay 10ms"]
        with started("run --out here/run --matches 100000 --agent builtin:random", slow) as first:
            wait_for(lambda: log_size("shared/run"))
            folder = os.open("there/run", os.O_RDONLY)
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
            os.close(folder)
            assert "is locked" in unoref("resume there/run", status=2).stderr
            assert first.poll() is None
        with started("resume there/run") as second:
            assert any(line.startswith("Resuming after") for line in second.stderr)
