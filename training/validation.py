"""Scores on the fifth of the posts that the network never learns from."""

from collections.abc import Iterable

from tabulate import tabulate

from benchmarks.extraction_quality import SOURCES, Judged, claims, extractor_for, scores
from extraction.predictions import OWN_FORECASTS
from training.examples import Example, everything


def judge(examples: Iterable[Example], *, learned: bool) -> list[Judged]:
    extractors = {source: extractor_for(source, learned=learned) for source in SOURCES}
    return [
        Judged(text, labels, claims(extractors[source], source, text, at))
        for _, source, text, at, labels, _ in filter(_counts, examples)
    ]


def _counts(example: Example) -> bool:
    return example.validates and not example.unsure


def report() -> None:
    examples, rows = everything(), []
    for name, simulated in [("Real", False), ("Simulated", True)]:
        part = [each for each in examples if (each.origin == "simulated") == simulated]
        for stage, learned in [("rules alone", False), ("both stages", True)]:
            posts = judge(part, learned=learned)
            for kinds in (OWN_FORECASTS[:1], OWN_FORECASTS):
                title = f"{name} ({len(posts)}), {stage}"
                rows.append([title, " and ".join(kinds), *scores(posts, set(kinds))])
    print(tabulate(rows, ["Posts", "Kind", "Precision", "Recall", "F"], tablefmt="github"))


if __name__ == "__main__":
    report()
