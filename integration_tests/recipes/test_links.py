"""The links between the pages of the manual."""

import re

import pytest

from testbed.project import REPOSITORY

README = REPOSITORY / "README.md"
MANUAL = sorted(REPOSITORY.glob("docs/**/*.md"))
CODE = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)
RELATIVE_LINK = re.compile(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)")
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)


def prose(page):
    return CODE.sub("", page.read_text(encoding="utf-8"))


def links(page):
    return [
        ((page.parent / path).resolve() if path else page.resolve(), anchor)
        for path, anchor in RELATIVE_LINK.findall(prose(page))
    ]


def anchors(page):
    """As GitHub makes them from the headings."""
    return {
        re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        for heading in HEADING.findall(prose(page))
    }


@pytest.mark.parametrize(
    "page", [README, REPOSITORY / "CHANGELOG.md", *MANUAL], ids=lambda page: page.stem
)
def test_every_link_leads_to_a_file_and_a_heading(page):
    broken = [
        f"{target.name}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    listed = {target for target, _ in links(README)}
    assert [page.name for page in MANUAL if page.resolve() not in listed] == []
