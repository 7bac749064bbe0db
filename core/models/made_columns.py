"""Features that the steps made from other features, such as age^2, and how they move together."""

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design import SECONDS, Design, Inputs, Points
from ..errors import InputError


def followers_of(rows: Points, name: str) -> list[str]:
    """Return the features that are made from this one, and so change when it does."""
    made = rows.plan.made_from(name)
    return [each for each in rows.variables if each in made] if made else []


def free_features(rows: Points) -> list[str]:
    """Return the features that can be given another value: all but the followers and the stuck."""
    followers = {each for name in rows.variables for each in followers_of(rows, name)}
    return [name for name in rows.variables if name not in followers and not why_stuck(rows, name)]


def partners_of(design: Design, name: str) -> list[str]:
    """Return the features that this one's effect depends on, once for each term that they share.

    A term is shared if it is their interaction, or a column that a step made from both.
    """
    rows = design.points
    moved = {name, *followers_of(rows, name)}
    products = () if design.spec.curve else design.encoding.terms
    terms = [term for term in products if moved.intersection(term) and term != (name,)]
    if not terms:
        return []
    others = [each for each in free_features(rows) if each != name]
    return [
        each for term in terms for each in others if {each, *followers_of(rows, each)} & {*term}
    ]


def why_stuck(rows: Points, name: str) -> str:
    """Return why this feature's followers cannot be worked out again, or "" if they can."""
    try:
        inputs_with(rows, rows, {name: rows.inputs[name]})
    except InputError as error:
        return str(error)
    return ""


def inputs_with(every: Points, some: Points, changes: Inputs) -> Inputs:
    """Return the inputs of some of a model's rows, with these changes and all that follows.

    A follower is NaN where its formula has no value, or gives a level that no row has.
    """
    followers = {each for name in changes for each in followers_of(every, name)}
    if not followers:
        return some.inputs | changes
    frame = some.frame.loc[:, [*every.variables]].iloc[some.positions]
    for name, values in changes.items():
        if followers_of(every, name):
            frame = every.plan.remade(frame, name, _cells(every, name, values).array)
    remade = {name: _numbers(every, name, frame[name]) for name in followers}
    return some.inputs | changes | remade


def _cells(rows: Points, name: str, values: Floats) -> pd.Series:
    """Return a feature's inputs as its column would hold them, for a formula to read."""
    variable = rows.variables[name]
    if variable.is_category:
        first_of_each_level = np.unique(rows.inputs[name], return_index=True)[1]
        return rows.column(name).iloc[first_of_each_level[values.astype(int)]]
    if variable.origin is None:
        return pd.Series(values)
    return pd.Series(variable.origin + pd.to_timedelta(values * SECONDS[variable.unit], unit="s"))


def _numbers(rows: Points, name: str, cells: pd.Series) -> Floats:
    variable = rows.variables[name]
    if not variable.is_category:
        return variable.numbers(cells)
    codes = variable.codes(cells)
    return np.where(codes < 0, np.nan, codes)
