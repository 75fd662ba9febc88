"""A real server, with its own PostgreSQL, and ways to call it."""

import contextlib
import importlib
import json
import os
import subprocess
from pathlib import Path

import grpc
from harness import UNOREF, background, report, unoref, words

LISTEN = "--listen 127.0.0.1:0 --http 127.0.0.1:0"
PROTOS = [
    f"unoref.{name}_pb2"
    for name in ("service.v1.service", "service.v1.contest", "worker.v1.worker")
]


class Server:
    def __init__(self, process, log):
        line = process.stdout.readline()
        assert line, log.read_text()
        ready = json.loads(line)
        self.process, self.log, self.address, self.url = process, log, ready["grpc"], ready["http"]
        self.data = Path(ready["token_file"]).parent
        self.admin = Path(ready["token_file"]).read_text().strip()

    def environment(self, token):
        return os.environ | {"UNOREF_SERVER": self.address, "UNOREF_TOKEN": token}

    def unoref(self, token, *parts, status=0):
        return unoref(*parts, status=status, env=self.environment(token))

    def report(self, token, *parts, status=0):
        return json.loads(self.unoref(token, *parts, "--json", status=status).stdout)

    def started(self, token, *parts):
        return background([UNOREF, *words(*parts)], env=self.environment(token))

    def add_user(self, name, *flags):
        return self.report(self.admin, "user add", name, *flags)["users"][0]["token"]

    def channel(self):
        return grpc.insecure_channel(self.address, [("grpc.enable_http_proxy", 0)])

    def call(self, token, method, **fields):
        """Returns the first response."""
        with self.channel() as channel:
            return next(call(channel, token, method, **fields))

    def code(self, token, method, **fields):
        try:
            self.call(token, method, **fields)
        except grpc.RpcError as error:
            return error.code().name
        return "OK"

    def sql(self, script, database="postgres"):
        command = [
            "psql",
            "-h",
            "/proc/self/cwd",
            "-U",
            "unoref",
            "-Atv",
            "ON_ERROR_STOP=1",
            database,
        ]
        folder = self.data / "postgres"
        return subprocess.check_output(command, input=script, cwd=folder, text=True).strip()

    def database_url(self, database="postgres"):
        # A socket's path must be short.
        link = Path(os.environ["TMPDIR"], database)
        link.symlink_to(self.data / "postgres")
        return f"postgresql:///{database}?host={link}&user=unoref"

    def verified(self, tournament, out="exported"):
        self.unoref("", "export", tournament, "--out", out)
        return report("verify", out)


@contextlib.contextmanager
def hosting(data, *flags, program=UNOREF, **options):
    log = Path(f"{data}.log")
    command = [program, *words("serve --json --data", [data], LISTEN, *flags)]
    with log.open("a") as errors, background(command, stderr=errors, **options) as process:
        yield Server(process, log)
        if process.poll() is None:
            process.terminate()
            assert process.wait() == 0, log.read_text()


def make_certificate(monkeypatch):
    """Writes key.pem and cert.pem for 127.0.0.1, and has clients trust them."""
    subprocess.run(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem "
        "-out cert.pem -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1",
        shell=True,
        check=True,
        capture_output=True,
    )
    for name in ("GRPC_DEFAULT_SSL_ROOTS_FILE_PATH", "SSL_CERT_FILE"):
        monkeypatch.setenv(name, str(Path("cert.pem").resolve()))


def rpcs():
    """For each of a server's calls, its module of messages and its service's name."""
    modules = map(importlib.import_module, PROTOS)
    return {
        method.name: (module, service.full_name)
        for module in modules
        for service in module.DESCRIPTOR.services_by_name.values()
        for method in service.methods
    }


def call(channel, token, method, **fields):
    """Makes a call of any kind with one request, and returns its stream of responses."""
    messages, service = rpcs()[method]
    request = getattr(messages, method + "Request")(**fields).SerializeToString()
    parse = getattr(messages, method + "Response").FromString
    metadata = [("authorization", f"Bearer {token}")] if token else []
    stream = channel.stream_stream(f"/{service}/{method}", response_deserializer=parse)
    return stream(iter([request]), metadata=metadata)


def bot_folder(name, run="unoref agent random", build=None):
    """An agent that is quick to check."""
    Path(name).mkdir()
    lines = [f"run = '{run}'"] + ([f"build = '{build}'"] if build else [])
    Path(name, "agent.toml").write_text("\n".join(lines))
    return name
