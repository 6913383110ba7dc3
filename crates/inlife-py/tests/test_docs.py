"""The Python in the README and the manual runs and prints what it says, and their links work."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    found = [
        code for page in PAGES for code in re.findall(f"```{language}\n(.*?)```", page.read_text(), re.S)
    ]
    assert found
    return pytest.mark.parametrize("code", found, ids=range(len(found)))


@blocks("python")
def test_a_program_runs(code, tmp_path):
    (tmp_path / "example.py").write_text(code)
    subprocess.run([sys.executable, "example.py"], cwd=tmp_path, check=True)


@blocks("pycon")
def test_a_transcript_is_true(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, tried = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(code, {}, "docs", None, 0)
    )
    assert failed == 0 < tried


def anchors(page):
    """The anchors that GitHub makes from a page's headings."""
    prose = re.sub("```.*?```", "", page.read_text(), flags=re.S)
    headings = re.findall("^#+ (.*)", prose, re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_relative_link_leads_somewhere():
    broken = []
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text()):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {link}")
    assert broken == []
