"""What the projector says of the class's guesses and samples."""

import numpy as np
import pandas as pd

from ..wording import counted, number
from .activity import Answers
from .guessing import GuessTheLine
from .samples import DrawASample


def guesses_sentence(game: GuessTheLine, answers: Answers) -> str:
    said = f"The least possible RSS is {number(float(game.rss(game.best)))}."
    if not answers:
        return said
    lines = game.lines(answers)
    sums, of_mean = game.rss(lines), game.rss(lines.mean(axis=0))
    said += f" The best guess has {number(float(sums.min()))}."
    if len(lines) < 3:
        return said
    beaten = int(np.sum(sums > of_mean))
    return (
        f"{said} The class’s average line has {number(float(of_mean))}, which beats {beaten} of "
        f"its {len(lines)} guesses."
    )


def samples_sentence(activity: DrawASample, table: pd.DataFrame, is_revealed: bool) -> str:
    world = (
        f"Each sample has {activity.rows} rows, with σ = {number(activity.sigma)} (seed "
        f"{activity.seed})."
    )
    if len(table) < 2 or not is_revealed:
        return f"{world} Where is the true slope, and how many of these intervals hold it?"
    missed = int((table["holds the truth"] == 0).sum())
    return (
        f"The true slope is {activity.slope}, and {missed} of {counted(len(table), 'interval')} "
        "missed it, "
        f"where {number(len(table) / 20, 2)} would on average. The slopes’ SD is "
        f"{number(table['slope'].std(), 2)}, and theory gives {number(activity.slope_sd, 2)}."
    )
