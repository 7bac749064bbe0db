"""The projector's pictures of rows, of guesses and of samples."""

import numpy as np
import pandas as pd

from core.classroom import Answers, BeTheData, DrawASample, GuessTheLine, is_simulated, stacked
from core.models import padded
from core.wording import compact, number

from ...kit.figures import (
    DATA,
    EXACT,
    INK,
    MODEL,
    MUTED,
    RESIDUAL,
    Figure,
    marks,
    new_figure,
    translucent,
)
from ...kit.morph import Morph, Stop, track

HEIGHT = 370
_GRID = 41


def rows_figure(activity: BeTheData, table: pd.DataFrame, names: list[str]) -> Figure:
    across, up, *_ = activity.columns
    figure = new_figure(across.name, up.name, HEIGHT)
    symbols = ["circle-open" if is_simulated(student) else "circle" for student in table.index]
    x, y = table[across.name], table[up.name]
    dots = marks.dots(
        x,
        y,
        "",
        f"%{{hovertext}}<br>{marks.PLACE}",
        color=DATA,
        size=13,
        opacity=0.8,
        symbol=symbols,
    )
    figure.add_trace(dots.update(hovertext=names, marker_line_width=2, marker_line_color=DATA))
    return figure.update_xaxes(range=[*padded(across.limits, 0.02)]).update_yaxes(
        range=[*padded(up.limits, 0.02)]
    )


def lines_figure(game: GuessTheLine, answers: Answers, is_revealed: bool) -> Figure:
    figure, ends = new_figure(game.x_name, game.y_name, HEIGHT), np.array(game.sketch.x)
    if answers:
        faint = translucent(MODEL, round(max(min(3 / len(answers) ** 0.5, 0.9), 0.15), 2))
        figure.add_trace(
            marks.bundle(
                ends, game.heights(game.lines(answers), ends), "The class’s lines", faint, 2
            )
        )
    figure.add_trace(marks.dots(game.x, game.y, "Data", marks.PLACE, color=DATA, size=10))
    if is_revealed:
        figure.add_trace(
            marks.line(
                ends, game.heights(game.best, ends), "Least squares", EXACT, dash="dash", width=4
            )
        )
    return figure.update_xaxes(range=[*ends]).update_yaxes(range=[*game.sketch.y])


def loss_figure(game: GuessTheLine, answers: Answers) -> Figure:
    """Draw the loss of every line as contours, with a dot for each guess."""
    heights, slopes = np.linspace(
        game.best - game.window(answers), game.best + game.window(answers), _GRID
    ).T
    losses = game.rss(np.stack(np.meshgrid(heights, slopes, indexing="ij"), axis=-1))
    figure = new_figure("Slope", f"Height at x = {compact(game.pivot, 4)}", HEIGHT)
    figure.add(
        "contour",
        x=slopes,
        y=heights,
        z=np.sqrt(losses - losses.min()).astype("float32"),  # so that the rings are evenly spaced
        colorscale=[[0, translucent(DATA, 0.02)], [1, translucent(DATA, 0.3)]],
        line={"color": translucent(MUTED, 0.7), "width": 1},
        showscale=False,
        hoverinfo="skip",
    )
    lines = game.lines(answers)
    dots = marks.dots(lines[:, 1], lines[:, 0], "A guess", "RSS %{hovertext}", color=MODEL, size=11)
    figure.add_trace(dots.update(hovertext=[*map(number, game.rss(lines))]))
    best = marks.dots(
        game.best[1:],
        game.best[:1],
        "Least squares",
        marks.PLACE,
        color=EXACT,
        size=17,
        symbol="diamond",
    )
    figure.add_trace(best).update_xaxes(range=slopes[[0, -1]].tolist())
    return figure.update_yaxes(range=heights[[0, -1]].tolist(), showgrid=False)


def chase_morph(game: GuessTheLine, answers: Answers) -> Morph:
    """Send descent down the loss. Each guess wears a ring until descent has passed it."""
    chase, lines = game.chase(answers), game.lines(answers)
    last, figure = len(chase.path) - 1, loss_figure(game, answers).update_layout(height=HEIGHT - 80)
    steps = [[(slope, height)] for height, slope in chase.path]
    guesses = [(lines[:, 1], lines[:, 0])]
    passed = np.minimum(chase.passed_at / last, 2)
    tracks = [
        track(
            "dots", [guesses, guesses], [0, passed], MODEL, width=26, opacity=0.35, vanishes=True
        ),
        track("dots", steps, [*np.linspace(0, 1, last + 1)], INK, width=18),
    ]
    counts = [int(np.sum(chase.passed_at <= step)) for step in range(last + 1)]
    stops = [
        Stop(
            f"Step {step}: the RSS is {number(rss)}.",
            count / max(len(lines), 1),
            f"{count} passed",
            f"{len(lines) - count} still ahead",
        )
        for step, (rss, count) in enumerate(zip(chase.losses, counts, strict=True))
    ]
    figure.add_trace(
        marks.line(chase.path[:, 1], chase.path[:, 0], "Descent", INK, width=2, dash="dot")
    )
    return Morph("Descent against the class", figure, tracks, stops, 10)


def slopes_figure(activity: DrawASample, table: pd.DataFrame, is_revealed: bool) -> Figure:
    width = activity.slope_sd / 3
    x, y = stacked(table["slope"].to_numpy(), width)
    figure = new_figure("Slope", "Students", HEIGHT)
    figure.add_trace(
        marks.dots(
            x, y, "One student’s slope", "%{x:.2f}", color=DATA, size=14 if len(x) < 120 else 8
        )
    )
    if is_revealed:
        along = activity.slope + activity.slope_sd * np.linspace(-4, 4, 81)
        figure.add_trace(
            marks.line(
                along, len(x) * width * activity.density(along), "Theory", EXACT, dash="dash"
            )
        )
    return figure.update_layout(showlegend=True).update_yaxes(
        range=[0, max(y.max(initial=0) + 1, 8)]
    )


def intervals_figure(activity: DrawASample, table: pd.DataFrame, is_revealed: bool) -> Figure:
    figure, places = new_figure("95% interval for the slope", "", HEIGHT), np.arange(len(table))
    has_missed = (table["holds the truth"] == 0).to_numpy() & is_revealed
    for rows, name, colour, width in (
        (~has_missed, "Holds" if is_revealed else "Intervals", DATA, 2),
        (has_missed, "Missed", RESIDUAL, 5),
    ):
        if rows.any():
            figure.add_trace(
                marks.level_sticks(
                    places[rows], table["lower"][rows], table["upper"][rows], name, colour, width
                )
            )
    top = max(len(table), 10)
    if is_revealed:
        figure.add_trace(marks.line([activity.slope] * 2, [-1, top], "Truth", EXACT, dash="dash"))
    return figure.update_layout(showlegend=True).update_yaxes(visible=False, range=[-1, top])
