"""The manual's generated page is current, and its links lead somewhere."""

import re
import subprocess
from pathlib import Path

from harness import ROOT, UNOREF, unoref

WRITE_MAN_PAGE = ROOT / "deploy/package/write-man-page"


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    titles = (re.sub(r"\]\(.*?\)", "", heading) for heading in headings)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def links(page):
    """Yields each relative link as it is written, with its file and its anchor."""
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        yield link, (page.parent / path).resolve() if path else page, anchor


def broken_links(page):
    return [
        link
        for link, target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]


def test_the_commands_page_is_what_the_help_says_today():
    subprocess.run([WRITE_MAN_PAGE, UNOREF, "commands.md"], check=True)
    written = Path("commands.md").read_text()
    assert unoref("run --help").stdout.strip() in written
    assert (ROOT / "docs/commands.md").read_text() == written, "run ./dev format"


def test_a_program_that_does_not_run_leaves_the_commands_page_alone():
    Path("commands.md").write_text("kept")
    assert subprocess.run([WRITE_MAN_PAGE, "./missing", "commands.md"]).returncode != 0
    assert Path("commands.md").read_text() == "kept"


def test_every_link_and_anchor_leads_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
    assert [(page.name, link) for page in pages for link in broken_links(page)] == []


def test_the_readme_links_to_every_page():
    linked = {target for _, target, _ in links(ROOT / "README.md") if target.suffix == ".md"}
    assert linked == set(ROOT.glob("docs/**/*.md"))


def test_a_missing_file_or_heading_is_a_broken_link():
    Path("other.md").write_text("## Is `it` [here](page.md)?\n```sh\n# comment\n```\n")
    good = ["other.md", "other.md#is-it-here", "#top", "https://example.com/gone.md"]
    bad = ["gone.md", "other.md#top", "other.md#comment", "#gone"]
    Path("page.md").write_text("# Top\n" + " ".join(f"[text]({link})" for link in good + bad))
    assert broken_links(Path("page.md")) == bad
