"""Every example in rules.toml is read as its place in the file says."""

import pytest

from extraction import Extractor
from extraction.lists import load

RULES = load("rules")
EXTRACTOR = Extractor({name: [] for name in ("Spain", "Japan", "Wales", "USA")}, learned=False)


def read(text):
    return EXTRACTOR.read(text).predictions


def test_every_clause_reads_its_example_but_the_one_that_is_there_to_be_refused():
    assert [text for text in RULES["clauses"] if not read(text)] == ["Spain deserve to win"]


def test_every_frame_gives_its_example_the_kind_that_it_names():
    found = {text: {p.kind for p in read(text)} or {"none"} for text in RULES["kinds"]}
    named = {text: rule.split()[0] for text, rule in RULES["kinds"].items()}
    assert found == {text: {kind.replace("unclear", "none")} for text, kind in named.items()}


@pytest.mark.parametrize(
    ("table", "negated", "scope", "vague"),
    [
        ("denials", True, "match", False),
        ("tournament", False, "tournament", False),
        ("match", False, "match", False),
        ("vague", False, "tournament", True),
    ],
)
def test_every_sign_turns_its_example_as_its_table_says(table, negated, scope, vague):
    found = {text: [(p.negated, p.scope, p.vague) for p in read(text)] for text in RULES[table]}
    assert found == {text: [(negated, scope, vague)] for text in RULES[table]}
