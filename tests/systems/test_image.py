"""deploy/Dockerfile, built on a base from debootstrap and run."""

import shlex

import pytest
from containers import LIMITS, ROOT, SANDBOX
from machines import LANGUAGES, as_administrator, stored_digest, submit_and_play

pytestmark = pytest.mark.slow
ADMIN = as_administrator("/var/lib/unoref")

# Does what compose.yaml needs of PostgreSQL's own image, which is in a registry.
POSTGRES = r"""#!/bin/sh -e
PATH=$(echo /usr/lib/postgresql/*/bin):$PATH
if [ ! -e "$PGDATA/PG_VERSION" ]; then
  echo "$POSTGRES_PASSWORD" >/tmp/password
  initdb -U "$POSTGRES_USER" --pwfile /tmp/password
  echo "CREATE DATABASE $POSTGRES_USER" | postgres --single postgres
  echo "host all all all scram-sha-256" >"$PGDATA/pg_hba.conf"
fi
exec postgres -h '*'
"""


@pytest.fixture(scope="module")
def image(engine):
    name = "localhost/unoref"
    if not engine.has(name):
        flags = [f"--build-arg=BASE={engine.bare('bookworm')}", "--network=host", *LIMITS]
        engine.podman("build", *flags, "--file", ROOT / "deploy/Dockerfile", "--tag", name, ROOT)
    return name


@pytest.fixture(scope="module")
def postgres(engine):
    with engine.online(engine.bare("bookworm")) as system:
        system.install("--no-install-recommends postgresql")
        system.run(f"echo {shlex.quote(POSTGRES)} >/start; chmod +x /start")
        system.run("install -d -o postgres -m 700 /var/lib/postgresql/data")
        settings = ["USER=postgres", "ENV=PGDATA=/var/lib/postgresql/data", "CMD=/start"]
        return system.save("localhost/postgres", *settings)


def test_the_image_plays_bots_in_the_sandbox_and_keeps_results_over_a_restart(
    engine, image, postgres
):
    account = ["--env=POSTGRES_USER=unoref", "--env=POSTGRES_PASSWORD=secret"]
    with engine.started("--network=none", *account, postgres) as database:
        database.wait_for("pg_isready -h 127.0.0.1")
        confined = ["--read-only", "--cap-drop=ALL", "--security-opt=no-new-privileges", *SANDBOX]
        flags = [f"--network=container:{database.name}", "--volume=/var/lib/unoref", *confined]
        serve = ["serve", "--data=.", "--database=postgresql://unoref:secret@127.0.0.1/unoref"]
        with engine.started(*flags, image, *serve) as server:
            assert server.run("id -u") == "10001"
            played = submit_and_play(server, ADMIN, LANGUAGES)
            engine.podman("restart", server.name)
            assert stored_digest(server, ADMIN, played["tournament"]) == played["digest"]
