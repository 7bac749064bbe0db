"""Rows coloured by group, under one line, a line within each group, or a line through the means."""

import math
from functools import partial

import numpy as np

from core.arrays import Floats, Indices
from core.demos import GroupSlopes, group_slopes_of, groups_to_draw
from core.design import Design, Points, sample_rows
from core.models import NO_TIME, Fit
from core.wording import counted, number, percentage

from ...kit import show, widgets
from ...kit.figures import INK, MODEL, MUTED, Figure, Json, group_style, marks, new_figure
from ...kit.morph import Morph, Stop, show_morph, track
from ...kit.text import plot_text
from ...state import Workbench, choices, derived, settings

_MOST_COLOURED, _PICKED_OUT, _MOST_DRAWN = 12, 7, 200  # groups
_STOPS, _SECONDS, _HEIGHT = 41, 6, 350
_TIMES = [0, 0.4, 0.6, 1]  # the lines rest within the groups for a while, as it plays
_MOMENTS = {"pooled": 0.0, "within": 0.5, "between": 1.0}
_GREY: Json = {"color": MUTED, "symbol": "circle", "opacity": 0.3, "size": 4}

_slopes = derived()(group_slopes_of)
_to_draw = derived()(groups_to_draw)


def groupings(bench: Workbench) -> dict[str, str]:
    """Return the columns that the view offers. Once groups are dismissed, only features remain."""
    if bench.fit.family.is_multiclass:  # the classes have no order, so a line has no meaning
        return {}
    found = _to_draw(bench.fit.design, bench.barred)
    if bench.errors.cluster == NO_TIME:
        return {name: found[name] for name in found if name in bench.spec.features}
    return found


def choose_columns(bench: Workbench) -> tuple[str, str]:
    """Return the column of groups and the feature, with an input for each if there is a choice."""
    found = groupings(bench)
    by = settings.GROUPED_BY.among({name: f"By {name}" for name in found})
    column = choices.get(by)
    numeric = {name: f"Along {name}" for name in bench.fit.design.points.ranges if name != column}
    along = settings.GROUPED_ALONG.among(numeric, found[column])
    for label, setting in (("Colour by", by), ("Along", along)):
        if len(setting.options or ()) > 1:
            widgets.select(label, setting, width=210, label_visibility="collapsed")
    return column, choices.get(along)


def group_picture(fit: Fit, column: str, feature: str) -> None:
    design = fit.design
    show_morph(
        _morph(design, column, feature),
        "groups",
        place=choices.get(settings.GROUP_LINES),
        on_place=partial(choices.put, settings.GROUP_LINES),
    )
    slopes = _slopes(design, column, feature)
    show.sentence(f"{_slopes_sentence(slopes)} {_shares_sentence(slopes, design.points, feature)}")
    if caveat := _caveat(fit, feature):
        show.caption(caveat)


@derived()
def _morph(design: Design, column: str, feature: str) -> Morph:
    slopes, rows = _slopes(design, column, feature), design.points
    count = len(slopes.labels)
    drawn = sample_rows(count, _MOST_DRAWN)
    coloured = _coloured(slopes, drawn)
    figure = _rows_figure(rows, feature, slopes, coloured)
    grey = np.setdiff1d(drawn, coloured)
    tracks = _group_tracks(slopes, grey, MUTED, 0.35) if len(grey) else []
    tracks += _long_lines(slopes, np.array(rows.ranges[feature]))
    for at, group in enumerate(coloured):
        tracks += _group_tracks(slopes, np.array([group]), group_style(at)["color"], 1)
    if len(grey):
        some = f", with lines for {len(drawn)} of them" if len(drawn) < count else ""
        note = f"{column} has {counted(count, 'group')}{some}; {len(coloured)} are picked out."
        figure.note = f"{note} {figure.note}".strip()
    titles = settings.GROUP_LINES.options or {}
    places = {name: (titles[name], moment) for name, moment in _MOMENTS.items()}
    return Morph(f"Lines through {column}", figure, tracks, _stops(slopes), _SECONDS, places)


def _coloured(slopes: GroupSlopes, drawn: Indices) -> Indices:
    """Return every group, or a few from across the picture if colours could not tell them apart."""
    if len(drawn) <= _MOST_COLOURED:
        return drawn
    across = drawn[np.argsort(slopes.x_means[drawn], kind="stable")]
    return across[np.linspace(0, len(drawn) - 1, _PICKED_OUT).round().astype(int)]


def _rows_figure(rows: Points, feature: str, slopes: GroupSlopes, coloured: Indices) -> Figure:
    variable, dotted = rows.variables[feature], sample_rows(len(rows))
    since = f" since {variable.words(0)}" if variable.unit else ""
    figure = new_figure(variable.label + since, rows.target.mean_label, _HEIGHT)
    codes, most = slopes.codes[dotted], 0 if rows.counts is None else rows.counts.max()
    sets = [(~np.isin(codes, coloured), "Other groups", _GREY)]
    look: Json = {"opacity": 0.7}
    if len(coloured) < len(slopes.labels):
        look["size"] = 8  # so that their symbols show in the crowd
    for at, group in enumerate(coloured):
        sets.append((codes == group, slopes.name_of(group), group_style(at) | look))
    for members, name, style in sets:
        if len(some := rows.take(dotted[members])):
            x, sizes = some.inputs[feature], (len(dotted), some.counts, most)
            dots = marks.points(x, some.y, some.index, name, *sizes, **style)
            names = [plot_text(slopes.name_of(group)) for group in codes[members]]
            hover = f"%{{text}}<br>{dots.settings['hovertemplate']}"
            figure.add_trace(dots.update(text=names, hovertemplate=hover))
    return marks.label_sample(figure, len(dotted), len(rows))


def _group_tracks(slopes: GroupSlopes, groups: Indices, colour: str, size: float) -> list[Json]:
    """Return lines that leave the pooled one for their own groups, and shrink to their means."""
    pooled = [(x[groups], slopes.on_line(slopes.pooled, x)[groups]) for x in slopes.x_ends]
    own = [(x[groups], slopes.on_own_lines(x)[groups]) for x in slopes.x_ends]
    mean = (slopes.x_means[groups], slopes.y_means[groups])
    poses, shown = [pooled, own, own, [mean, mean]], min(1, 2 * size)
    lines, dots = [0, shown, shown, shown], [0, 0, 0, shown]
    return [
        track("pieces", poses, _TIMES, colour, width=5 * size, opacities=lines),
        track("dots", [[mean]] * 4, _TIMES, INK, width=21 * size, opacities=dots),
        track("dots", [[mean]] * 4, _TIMES, colour, width=16 * size, opacities=dots),
    ]


def _long_lines(slopes: GroupSlopes, ends: Floats) -> list[Json]:
    """Return the pooled line, which leaves a dashed trace, and its turn to go through the means."""
    pooled = [(ends, slopes.on_line(slopes.pooled, ends))]
    has_between = math.isfinite(slopes.between)
    last = [(ends, slopes.on_line(slopes.between, ends))] if has_between else pooled
    return [
        track("line", [pooled] * 4, _TIMES, MODEL, width=2, dash="dash"),
        track("line", [pooled] * 2, _TIMES[:2], MODEL, width=6, opacities=[1, 0]),
        track("line", [pooled, last], _TIMES[2:], INK, width=5, opacities=[0, int(has_between)]),
    ]


def _stops(slopes: GroupSlopes) -> list[Stop]:
    """Each tells of its own line alone, so that a lesson can ask about the next."""
    within = f"Within each group: slope {_signed(slopes.within)}."
    if math.isnan(slopes.within):
        within = "The feature never changes within a group, so there is no slope."
    between = f"Through the groups’ means: slope {_signed(slopes.between)}."
    if math.isnan(slopes.between):
        between = "The feature has the same mean in every group, so there is no slope."
    words = [f"One line through all the rows: slope {_signed(slopes.pooled)}.", within, between]
    return [Stop(words[round(place)]) for place in np.linspace(0, 2, _STOPS)]


def _slopes_sentence(slopes: GroupSlopes) -> str:
    said = (
        f"The slope is {_signed(slopes.pooled)} through all the rows (dashed), "
        f"{_signed(slopes.within)} within groups and {_signed(slopes.between)} between their means."
    )
    if slopes.is_reversed:
        said += " Pooling the groups turns it round: this is Simpson’s paradox."
    return said


def _shares_sentence(slopes: GroupSlopes, rows: Points, feature: str) -> str:
    said = (
        f"{percentage(slopes.y_between)} of the variation in {rows.target.mean_label} lies between "
        f"groups, and {percentage(slopes.x_between)} of that in {feature}"
    )
    return f"{said}; chance alone would give {percentage(slopes.by_chance)}."


def _caveat(fit: Fit, feature: str) -> str:
    spec = fit.design.spec
    if not spec.family.is_least_squares:
        return (
            f"These are straight lines by least squares, on {feature} alone. Their slopes are in "
            f"{fit.target.mean_label}, and are not the {spec.family.called} model’s coefficients."
        )
    is_line = len(spec.terms) == 1 and spec.terms[0].form.name == "linear"
    if is_line and spec.intercept and not spec.offset and not fit.model.penalty:
        return ""
    return f"These are straight lines on {feature} alone; the rest of the model plays no part."


def _signed(slope: float) -> str:
    return f"+{number(slope, 3)}" if slope > 0 else number(slope, 3)
