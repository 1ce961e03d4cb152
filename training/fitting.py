"""Fitting the network with PyTorch, and the cues that choose its posts with scikit-learn."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from torch.nn import functional
from tqdm import trange

from extraction.network import GAP, REACHES, Array, Network, Views, Weights
from extraction.views import FOUND_COLUMN, MARKS, OUTCOMES_COLUMN
from training.lessons import ANSWERS, Course, Lesson

WIDTH = 32
TEACHERS = (64, 64)
"""The widths of the networks that are fitted first. The narrow one, which is quick, copies them."""
TEACHERS_SHARE = 0.7
HIDDEN = 64
EPOCHS = 16
BATCH = 64
RATE = 0.004
DECAY = 0.1
DROPOUT = 0.15
WORDS_HIDDEN = 0.25
"""The share of words that a lesson shows only by their classes."""
RULES_HIDDEN = 0.4
"""The share of lessons shown without the rules' reading, as a post that no rule fits would be."""
FORECASTS_PASSED = 0.8
"""Of the forecasts that the rules miss, the share that the cues send on to the network."""


class _Trainable(Network):
    library = torch

    def __init__(self, weights: Weights, classes: Array, dropout: float = 0) -> None:
        super().__init__(weights, classes)
        self._dropout = dropout

    def rows(self, table: Array, numbers: Array) -> Array:
        return functional.embedding(numbers, table)

    def highest(self, values: Array, starts: Array) -> Array:
        return values.view(len(starts), -1, values.shape[1]).amax(1)

    def thin(self, values: Array) -> Array:
        if not self._dropout:
            return values
        return values * (torch.rand_like(values) > self._dropout) / (1 - self._dropout)


def _initial(course: Course, width: int) -> dict[str, torch.Tensor]:
    tables = {"marks": len(MARKS), "classes": len(course.classes), "words": len(course.words)}
    weights = {name: torch.randn(rows, width) * 0.1 for name, rows in tables.items()}
    weights["words"] *= 0.1
    weights["layers"] = torch.randn(len(REACHES), 3, width, width) / (3 * width) ** 0.5
    for name, rows, columns in [("hidden", width, HIDDEN), ("answer", HIDDEN, ANSWERS)]:
        weights[name] = torch.randn(rows, columns) / rows**0.5
        weights[f"{name}_bias"] = torch.zeros(columns)
    return {name: weight.requires_grad_() for name, weight in weights.items()}


def _batches(lessons: list[Lesson], random: np.random.Generator) -> Iterator[list[Lesson]]:
    """In a random order, each of lessons of about one length."""
    lengths = np.array([len(lesson.features) for lesson in lessons])
    order = np.argsort(lengths + random.uniform(0, 8, len(lengths)))
    for start in random.permutation(range(0, len(order), BATCH)):
        yield [lessons[i] for i in order[start : start + BATCH]]


def _views(batch: list[Lesson], unknown_word: int, random: np.random.Generator) -> Views:
    length = max(len(lesson.features) for lesson in batch) + GAP
    features = np.zeros((len(batch), length, batch[0].features.shape[1]), np.int64)
    filled = np.zeros((len(batch), length), np.float32)
    for row, lesson in enumerate(batch):
        features[row, : len(lesson.features)] = lesson.features
        filled[row, : len(lesson.features)] = 1
    features[random.random(filled.shape) < WORDS_HIDDEN, -1] = unknown_word
    luck = random.random(len(batch))
    features[luck < RULES_HIDDEN, :, FOUND_COLUMN] = 0
    features[luck < RULES_HIDDEN / 2, :, OUTCOMES_COLUMN] = 0
    flat = features.reshape(filled.size, -1).T, filled.reshape(-1, 1)
    return Views(*map(torch.from_numpy, flat), starts=range(0, filled.size, length))


def _fit(course: Course, width: int, seed: int, teachers: Sequence[Weights] = ()) -> Weights:
    torch.manual_seed(seed)
    random, weights = np.random.default_rng(seed), _initial(course, width)
    classes = torch.from_numpy(course.viewer.classes)
    taught_by = [(_Trainable(each, classes), each["shift"]) for each in teachers]
    # Forecasts are far commoner in simulated posts. This takes up the difference.
    shift = torch.zeros(ANSWERS, requires_grad=True)
    groups = [{"params": weights.values()}, {"params": [shift], "weight_decay": 0}]
    optimiser = torch.optim.AdamW(groups, weight_decay=DECAY, fused=True)
    epochs, dropout = (2 * EPOCHS, 0.0) if teachers else (EPOCHS, DROPOUT)
    steps = epochs * len(range(0, len(course.lessons), BATCH))
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, steps, pct_start=0.1)
    for _ in trange(epochs, desc=f"Width {width}"):
        for batch in _batches(course.lessons, random):
            views = _views(batch, len(MARKS) + len(classes), random)
            _, *columns = zip(*batch, strict=True)
            answers, counts, simulated = (torch.from_numpy(np.array(each)) for each in columns)
            if taught_by:
                theirs = [each.odds(views) + simulated.outer(its) for each, its in taught_by]
                answers = answers.lerp(torch.stack(theirs).mean(0).sigmoid(), TEACHERS_SHARE)
            odds = _Trainable(weights, classes, dropout).odds(views) + simulated.outer(shift)
            optimiser.zero_grad()
            functional.binary_cross_entropy_with_logits(odds, answers, counts).backward()
            optimiser.step()
            schedule.step()
    return {name: weight.detach() for name, weight in (weights | {"shift": shift}).items()}


def fit_network(course: Course) -> dict[str, Array]:
    torch.set_num_threads(1)  # The batches are too small to gain from more.
    teachers = [_fit(course, width, seed) for seed, width in enumerate(TEACHERS, 1)]
    fitted = _fit(course, WIDTH, 0, teachers)
    return {name: weight.numpy() for name, weight in fitted.items() if name != "shift"}


def fit_cues(course: Course) -> dict[str, Array]:
    """A weight for each word, and the sum that nearly every forecast exceeds."""
    words, forecasts = zip(*course.posts, strict=True)
    ends = np.cumsum([0, *map(len, words)])
    shape = len(words), len(course.words)
    counts = csr_array((np.ones(ends[-1]), np.concatenate(words), ends), shape)
    counts = counts.multiply(np.arange(shape[1]) > 0).tocsr()  # Unknown words say nothing.
    counts.sum_duplicates()
    model = LogisticRegression(C=0.3, max_iter=1_000)
    unseen = cross_val_predict(model, counts, forecasts, method="decision_function")
    model.fit(counts, forecasts)
    least = np.quantile(unseen[np.array(forecasts)], 1 - FORECASTS_PASSED) - model.intercept_[0]
    return {"cues": model.coef_[0], "least_promise": np.array(least)}
