"""Checks that dependencies point one way. CMake would link a cycle without complaint."""

import re
import sys
from pathlib import Path

# A folder includes only itself and those before it.
LAYERS = [
    "referee/text",
    "referee/system",
    "referee/rules",
    "referee/chance",
    "referee/wire",
    "referee/log",
    "referee/match",
    "referee/bots",
    "referee/sandbox",
    "referee/transport",
    "referee/tournament",
    "replay",
    "referee/check",
    "storage",
    "referee/worker",
    "referee/client",
    "referee/server",
    "referee/cli",
]

# Headers that only these folders may include.
CONFINED = {
    "grpc": ("referee/transport", "referee/client", "referee/server", "agents_sdk"),
    "pqxx": ("storage/database.cc",),
    "microhttpd.h": ("replay/site/http_server.cc",),
    "unoref/agent.h": ("referee/cli", "agents_sdk"),
    "referee/": ("referee", "replay", "storage"),
    "replay/": ("referee", "replay", "storage"),
}


def layer(path: str) -> int:
    return next((i for i, name in enumerate(LAYERS) if path.startswith(name + "/")), -1)


def allowed(source: str, header: str) -> bool:
    if source.startswith("referee/rules") and re.search(
        "proto|[.]pb[.]|chrono|thread|/system/", header
    ):
        return False
    # The libraries' own headers, which change from one version to the next.
    if re.search("/impl/|/internal/|wire_format", header):
        return False
    if any(header.startswith(h) and not source.startswith(s) for h, s in CONFINED.items()):
        return False
    return layer(header) <= layer(source)


def main() -> int:
    root = Path(__file__).parent.parent
    breaches = [
        f"{path.relative_to(root)} may not include {header}"
        for top in ("referee", "replay", "storage", "agents_sdk")
        for pattern in ("*.h", "*.cc")
        for path in sorted((root / top).rglob(pattern))
        if "node_modules" not in path.parts
        for header in re.findall(r'^#include ["<](.*)[">]', path.read_text(), re.MULTILINE)
        if not allowed(str(path.relative_to(root)), header)
    ]
    for breach in breaches:
        print(breach, file=sys.stderr)
    return 1 if breaches else 0


if __name__ == "__main__":
    sys.exit(main())
