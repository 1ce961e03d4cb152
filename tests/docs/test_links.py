import os
import re

import pytest

from tests.docs.manual import PAGES, ROOT


def anchors(page):
    headings = re.findall(r"^#+ (.*)", PAGES[page], re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = os.path.relpath((ROOT / page).parent / file, ROOT) if file else page
        assert (ROOT / target).exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


@pytest.mark.parametrize("page", PAGES)
def test_every_source_file_that_is_named_exists(page):
    for name in re.findall(r"[\w/]+/\w+\.py\b", PAGES[page]):
        assert (ROOT / name).exists() or (ROOT / "crowdsurvey" / name).exists(), name


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"^\| \[.*?\]\((docs/[\w-]+\.md)\)", PAGES["README.md"], re.MULTILINE))
    assert listed == {page for page in PAGES if page.startswith("docs/")}


def test_every_command_is_described():
    commands = {path.stem for path in ROOT.glob("crowdsurvey/*/management/commands/[a-z]*.py")}
    assert commands <= set(re.findall(r"^\| `(\w+)", PAGES["docs/commands.md"], re.MULTILINE))
