"""Predictions of games, read from social posts."""

from extraction.extractor import MAX_LENGTH, Extractor
from extraction.predictions import DRAW, Prediction, Reading

__all__ = ["DRAW", "MAX_LENGTH", "Extractor", "Prediction", "Reading"]
