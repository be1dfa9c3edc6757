"""Running the matcher, explaining a pair, and loading pairs that another engine scored."""

from steward.files.reading.predictions import Predictions, read_predictions
from steward.workspace.matcher.external import LoadReport
from steward.workspace.matcher.report import MatchReport
from steward.workspace.matcher.scores import HIGHEST_WEIGHT, LOWEST_WEIGHT, Scores
from steward.workspace.matcher.service import MatchService

__all__ = [
    "HIGHEST_WEIGHT",
    "LOWEST_WEIGHT",
    "LoadReport",
    "MatchReport",
    "MatchService",
    "Predictions",
    "Scores",
    "read_predictions",
]
