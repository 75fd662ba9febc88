"""The README's two commands, on machines that have never seen unoref."""

import contextlib
import json
import re
import shutil

import pytest
from containers import SANDBOX
from machines import (
    GOLDEN_DIGEST,
    GOLDEN_RUN,
    USER,
    as_administrator,
    packages_folder,
    submit_and_play,
    take_packages,
    workstation,
)


def demo(system):
    assert "Try next" in system.run("unoref/dev demo", USER)
    assert system.report(f"unoref/build/unoref {GOLDEN_RUN}", USER)["digest"] == GOLDEN_DIGEST
    print("./dev demo passed, and the digest is", GOLDEN_DIGEST[:16])


def run_tests(system):
    output = system.run("unoref/dev test", USER)
    totals = re.findall(r"^(\d+% tests passed.*|\d+ passed.*|[#ℹ] pass \d+)$", output, re.MULTILINE)  # noqa: RUF001
    assert len(totals) >= 4
    print("./dev test passed:", "; ".join(totals))


@pytest.mark.slow
def test_debian_builds_tests_and_packages(engine, suite):
    with workstation(engine, suite) as system:
        demo(system)
        print(system.run("pkg-config --print-provides libpqxx grpc++ protobuf libmicrohttpd"))
        folder = packages_folder(engine, suite)
        shutil.rmtree(folder, ignore_errors=True)
        take_packages(system, folder)
        print("./dev package made", *sorted(file.name for file in folder.iterdir()))
        run_tests(system)


@contextlib.contextmanager
def without_root(engine, suite, *flags):
    with engine.online(engine.bare(suite), *flags, "--env=CI=true") as system:
        system.run(f"useradd -m {USER}")
        system.put_checkout(USER)
        yield system


def add_micromamba(system):
    system.put(shutil.which("micromamba"), "/usr/local/bin/micromamba")
    system.run("echo 'ssl_verify: /etc/ssl/certs/ca-certificates.crt' >.condarc", USER)


def test_what_is_missing_is_named_with_its_remedy_before_any_build(engine, suite):
    def refusal(command):
        return system.attempt(command, USER, status=3).stderr

    with without_root(engine, suite) as system:
        assert "micro.mamba.pm" in refusal("unoref/dev demo")
        assert "sudo apt install g++ cmake" in refusal("UNOREF_DEPS=apt unoref/dev demo")
        assert "UNOREF_DEPS=apt ./dev package" in refusal("unoref/dev package")
        assert "apt or conda" in refusal("UNOREF_DEPS=brew unoref/dev demo")
        system.run(f"chown root /home/{USER}/unoref/build")
        assert f"sudo chown -R {USER}" in refusal("unoref/dev demo")


def test_current_libraries_build_a_program_that_plays_and_serves_without_root(engine):
    # Unoptimised, it builds in half the time. The next test has the optimised build.
    launcher = "--env=CMAKE_CXX_COMPILER_LAUNCHER=/usr/local/bin/unoptimised"
    with without_root(engine, "bookworm", *SANDBOX, launcher) as system:
        script = """#!/bin/sh\nexec "$@" -O0"""
        system.run(f"cd /usr/local/bin; echo '{script}' >unoptimised; chmod +x unoptimised")
        add_micromamba(system)
        demo(system)
        for language in ("python", "typescript", "cpp"):
            steps = f"unoref new {language} {language} >&2; unoref check --sandbox {language}"
            assert system.report(f"PATH=~/unoref/build:$PATH; {steps}", USER)["ok"]
        system.run(f"ln -s /home/{USER}/unoref/build/unoref /usr/local/bin")
        system.run("unoref serve --data data --listen 0 --http 0 --json >ready 2>log &", USER)
        address = json.loads(system.wait_for("grep grpc ready", USER))["grpc"]
        submit_and_play(system, as_administrator("data", address), ["python"], USER)


@pytest.mark.slow
def test_an_older_linux_builds_and_tests_without_root(engine):
    with without_root(engine, "bullseye", *SANDBOX) as system:
        add_micromamba(system)
        demo(system)
        versions = "unoref/build/conda/bin/pkg-config --print-provides libpqxx grpc++ protobuf"
        print(system.run(f"getconf GNU_LIBC_VERSION; {versions}", USER))
        run_tests(system)
