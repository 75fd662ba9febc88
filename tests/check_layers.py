"""Checks that dependencies point one way. CMake would link a cycle without complaint."""

import os
import re
import sys
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parent.parent

# Every folder of C++ or of the pages' TypeScript, and the folders that it may
# include. It may also include whatever those may.
USES = {
    "referee/platform": [],
    "referee/platform/text": ["referee/platform"],
    "referee/platform/toml": ["referee/platform/text"],
    "referee/platform/threads": [],
    "referee/platform/system": ["referee/platform/text", "referee/platform/threads"],
    "referee/game/rules": ["referee/platform/text"],
    "referee/game/chance": ["referee/game/rules"],
    "referee/game/bots": ["referee/game/chance"],
    "referee/training": ["referee/game/bots"],
    "referee/play/wire": ["referee/game/rules"],
    "referee/play/log": ["referee/game/chance", "referee/platform/system"],
    "referee/play/match": ["referee/game/bots", "referee/play/log", "referee/play/wire"],
    "referee/play/tournament": ["referee/play/match"],
    "referee/agents/sandbox": ["referee/play/log"],
    "referee/agents/source": [
        "referee/agents/sandbox",
        "referee/game/bots",
        "referee/platform/toml",
    ],
    "referee/agents/transport": ["referee/agents/source", "referee/play/match"],
    "replay/transcript": ["referee/play/tournament"],
    "replay/cases": ["replay/transcript"],
    "replay/audit": ["replay/transcript"],
    "replay/review": ["replay/audit"],
    "replay/results": ["replay/review"],
    "replay/site": ["replay/results"],
    "storage": ["referee/platform/system"],
    "referee/check": ["referee/agents/transport", "replay/transcript"],
    "referee/service/protocol": ["referee/play/match"],
    "referee/service/client": ["referee/service/protocol", "referee/agents/transport"],
    "referee/service/shares": ["referee/play/match"],
    "referee/service/worker": [
        "referee/service/protocol",
        "referee/service/shares",
        "referee/check",
    ],
    "referee/service/jobs": [
        "referee/service/protocol",
        "referee/service/shares",
        "replay/results",
        "storage",
    ],
    "referee/service/server": ["referee/service/worker", "referee/service/jobs", "replay/site"],
    "referee/cli/flags": ["referee/platform/toml", "referee/play/log"],
    "referee/cli/local": ["referee/cli/flags", "referee/agents/transport", "replay/results"],
    "referee/cli/remote": ["referee/cli/local", "referee/service/client", "replay/site"],
    "referee/cli/contest": ["referee/cli/remote"],
    "referee/cli/tuning": ["referee/cli/local"],
    "referee/cli/person": ["referee/cli/local", "replay/site"],
    "referee/cli/commands": [
        "referee/cli/person",
        "referee/cli/contest",
        "referee/cli/tuning",
        "referee/service/server",
        "replay/cases",
    ],
    "referee/cli": ["referee/cli/commands"],
    "replay/web/app": [],
    "replay/web/cards": ["replay/web/app"],
    "replay/web/match": ["replay/web/cards"],
    "replay/web/play": ["replay/web/match"],
    "replay/web/tournament": ["replay/web/cards"],
    "replay/web/service": ["replay/web/tournament"],
    "replay/web/contest": ["replay/web/service"],
    "replay/web": ["replay/web/play", "replay/web/contest"],
    "agents_sdk/engine": ["referee/game/bots", "referee/play/wire", "referee/platform/threads"],
    "agents_sdk/cpp/include/unoref": [],
    "agents_sdk/cpp/src": ["referee/platform/threads"],
    "agents_sdk/cpp/example": [],
    "agents_sdk/cpp/template": [],
    "agents_sdk/cpp/templates/search": [],
}

# Libraries' headers, by their start, and the only paths that may include them.
CONFINED = {
    "grpc": (
        "referee/agents/transport",
        "referee/service/client",
        "referee/service/server",
        "agents_sdk",
    ),
    "pqxx": ("storage/database.cc",),
    "microhttpd.h": ("replay/site/http_server.cc",),
    "toml++": ("referee/platform/toml",),
    "unoref/agent.h": ("referee/cli", "agents_sdk"),
    # Clang cannot check what a bare std::mutex guards.
    "mutex": ("referee/platform/threads/mutex.h",),
}

# The game and all that it uses can be a library by themselves.
NOT_IN_THE_GAME = r"proto|[.]pb[.]|thread|stream$|filesystem|cstdio|unistd|fcntl|sys/"
# These change from one version of a library to the next.
PRIVATE = r"/impl/|/internal/|wire_format"


@cache
def reach(folder: str) -> frozenset[str]:
    return frozenset({folder}).union(*map(reach, USES[folder]))


def includes(source: str) -> list[str]:
    text = (ROOT / source).read_text()
    if source.endswith(".ts"):
        names = re.findall(r'from "([.].*)"', text)
        return [os.path.normpath(Path(source).parent / name) for name in names]
    return re.findall(r'^#include ["<](.*)[">]', text, re.MULTILINE)


def allowed(source: str, header: str) -> bool:
    folder = os.path.dirname(source)
    if header.startswith(("referee/", "replay/", "storage/", "agents_sdk/", "tests/")):
        return os.path.dirname(header) in reach(folder)
    if folder in reach("referee/game/bots") and re.search(NOT_IN_THE_GAME, header):
        return False
    confined = (paths for start, paths in CONFINED.items() if header.startswith(start))
    return not re.search(PRIVATE, header) and all(map(source.startswith, confined))


def breaches(source: str) -> list[str]:
    if os.path.dirname(source) not in USES:
        return [f"{source} is in a folder that USES does not list"]
    return [f"{source} may not include {h}" for h in includes(source) if not allowed(source, h)]


def main() -> int:
    found = [
        breach
        for top in ("referee", "replay", "storage", "agents_sdk/cpp", "agents_sdk/engine")
        for path in sorted((ROOT / top).rglob("*"))
        if path.suffix in (".h", ".cc", ".ts")
        for breach in breaches(str(path.relative_to(ROOT)))
    ]
    for breach in found:
        print(breach, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
