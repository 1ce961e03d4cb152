"""Posts made by mangling others. Teachers answer for them, which shows a student how they think."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random

import numpy as np

from benchmarks.extraction_quality import SOURCES
from extraction.network import Array
from training.examples import Example

_SPLICED = 0.4
_PLAIN_POSTS_KEPT = 0.4
# What befalls a word of a post that is not spliced.
_FATES = {"dropped": 0.07, "like word": 0.18, "any word": 0.05, "kept": 0.7}
_NEIGHBOURS = 8


def like_words(words: Sequence[str], meanings: Array) -> dict[str, list[str]]:
    """Each plain word's nearest others, by `meanings`, a unit vector for each word."""
    plain = [i for i, word in enumerate(words) if word.isalpha()]
    vectors = meanings[plain]
    return {
        words[i]: [words[plain[j]] for j in np.argsort(-vectors @ vector)[1 : _NEIGHBOURS + 1]]
        for i, vector in zip(plain, vectors, strict=True)
    }


def variations(
    examples: Sequence[Example], alike: Mapping[str, Sequence[str]], count: int
) -> Iterator[Example]:
    """So many for each source. They have no labels."""
    random = Random(0)
    for source in SOURCES:
        own = [each for each in examples if each.source == source]
        posts = [e.text.split(" ") for e in own if e.labels or random.random() < _PLAIN_POSTS_KEPT]
        everyday = [word for post in posts for word in post]
        for _ in range(count):
            first, second = random.choices(posts, k=2)
            if random.random() < _SPLICED:
                end, start = random.randint(1, len(first)), random.randrange(len(second))
                words = first[:end] + second[start:]
            else:
                words = list(_reworded(first, alike, everyday, random))
            yield own[0]._replace(origin="simulated", text=" ".join(words), labels=set())


def _reworded(
    words: list[str], alike: Mapping[str, Sequence[str]], everyday: list[str], random: Random
) -> Iterator[str]:
    fates = random.choices(list(_FATES), list(_FATES.values()), k=len(words))
    for word, fate in zip(words, fates, strict=True):
        if fate == "like word":
            yield random.choice(alike.get(word.lower(), [word]))
        elif fate == "any word":
            yield random.choice(everyday)
        elif fate == "kept":
            yield word
