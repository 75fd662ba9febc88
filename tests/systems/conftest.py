"""`./dev systems` runs these, as root."""

import functools
import os
import re
import tempfile
from pathlib import Path

import pytest
from containers import Engine, call
from machines import SUITES, build_package, install_package


def pytest_addoption(parser):
    parser.addoption(
        "--package",
        type=Path,
        help="try this .deb on the Debian that it is for, and leave out the slow tests",
    )
    parser.addoption("--store", type=Path, help="keep images and packages here, and use them again")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: is left out with --package")


def pytest_collection_modifyitems(config, items):
    if config.getoption("package"):
        slow = [item for item in items if item.get_closest_marker("slow")]
        config.hook.pytest_deselected(items=slow)
        items[:] = [item for item in items if item not in slow]


def pytest_generate_tests(metafunc):
    if "suite" in metafunc.fixturenames:
        given = metafunc.config.getoption("package")
        suites = [SUITES[re.search(r"\+(\w+)_", given.name)[1]]] if given else SUITES.values()
        metafunc.parametrize("suite", suites, scope="module")


@pytest.fixture(scope="session")
def engine(pytestconfig):
    # Not in the checkout, since podman needs short paths and a local disk.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as scratch:
        store = pytestconfig.getoption("store") or Path(scratch)
        store.mkdir(exist_ok=True)
        yield Engine(store.resolve())
        if os.path.exists(store / "root/overlay"):
            call("umount", "--lazy", store / "root/overlay", status=None)


@pytest.fixture(scope="session")
def package(engine, pytestconfig):
    """Gives the .deb for a suite."""
    return lambda suite: pytestconfig.getoption("package") or build_package(engine, suite)


@pytest.fixture(scope="session")
def installed(engine, package):
    """Gives the image of a suite with unoref installed."""
    return functools.cache(lambda suite: install_package(engine, suite, package(suite)))
