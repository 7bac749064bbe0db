"""The class's answers to a question."""

import numpy as np

from core.classroom import Answers, Poll, stacked
from core.models import padded
from core.wording import counted

from ..kit import plot_text
from ..kit.figures import DATA, EXACT, Figure, marks, new_figure


def poll_figure(poll: Poll, answers: Answers, height: int) -> Figure:
    figure = (_bars if poll.options else _dots)(poll, answers, new_figure(height=height))
    figure.name, figure.summary = "The class’s answers", poll.outcome(answers)
    return figure.update_layout(showlegend=False, margin_t=4, margin_b=4)


def _bars(poll: Poll, answers: Answers, figure: Figure) -> Figure:
    votes, places = poll.votes(answers), [*range(len(poll.options))]
    labels = [
        plot_text(f"✓ {each}" if at == poll.right else each) for at, each in enumerate(poll.options)
    ]
    colours = [EXACT if at == poll.right else DATA for at in places]
    counts = {"text": [*map(str, votes)], "textposition": "outside", "textfont": {"size": 16}}
    figure.add(
        "bar", x=votes, y=places, orientation="h", marker_color=colours, hoverinfo="skip", **counts
    )
    figure.update_xaxes(visible=False, range=[0, 1.1 * max(*votes, 1)])
    return figure.update_yaxes(
        tickvals=places, ticktext=labels, tickfont_size=16, autorange="reversed", showgrid=False
    )


def _dots(poll: Poll, answers: Answers, figure: Figure) -> Figure:
    values, limits = poll.values(answers), padded(poll.limits(answers), 0.08)
    is_shown = (values >= limits[0]) & (values <= limits[1])
    x, y = stacked(values[is_shown], np.ptp(limits) / 80)
    figure.add_trace(marks.dots(x, y, "", "%{x}", color=DATA, size=13, opacity=0.85))
    top = max(y.max(initial=0) + 1, 5)
    if poll.right is not None:
        figure.add_trace(
            marks.line([poll.right] * 2, [0, top], "The right answer", EXACT, dash="dash")
        )
    if hidden := int(np.sum(~is_shown)):
        figure.note = f"Not drawn: {counted(hidden, 'answer')} far from the rest."
    return figure.update_xaxes(range=[*limits], tickfont_size=16).update_yaxes(
        visible=False, range=[0, top]
    )
