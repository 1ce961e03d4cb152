"""Predictions of games, read from social posts."""

from extraction.extractor import Extractor
from extraction.predictions import DRAW, Prediction, Reading

__all__ = ["DRAW", "Extractor", "Prediction", "Reading"]
