"""A season's knowledge quiz, and the plain text in which an admin writes it."""

import re
from typing import TypedDict

from django.core.exceptions import ValidationError

MOST_QUESTIONS = 10


class Question(TypedDict):
    text: str
    options: list[str]
    right: int


def parse(text: str) -> list[Question]:
    """A question, then its options a line each with * before the right one, then a blank line."""
    questions = []
    lines = "\n".join(line.strip() for line in text.strip().splitlines())
    for number, block in enumerate(filter(None, re.split(r"\n{2,}", lines)), start=1):
        question, *options = block.split("\n")
        starred = [index for index, option in enumerate(options) if option.startswith("*")]
        options = [option.lstrip("* ") for option in options]
        if not 2 <= len(options) <= 8 or not all(options):
            raise ValidationError(f"Question {number} needs 2 to 8 options, each on its own line.")
        if len(starred) != 1:
            raise ValidationError(f"Question {number} needs * before exactly one option.")
        questions.append(Question(text=question, options=options, right=starred[0]))
    if len(questions) > MOST_QUESTIONS:
        raise ValidationError(f"Keep the quiz to {MOST_QUESTIONS} questions.")
    return questions


def as_text(questions: list[Question]) -> str:
    return "\n\n".join(
        "\n".join(
            [question["text"]]
            + ["* " * (i == question["right"]) + text for i, text in enumerate(question["options"])]
        )
        for question in questions
    )
