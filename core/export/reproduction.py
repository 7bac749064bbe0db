"""The ZIP that repeats a fit. Unless asked for more, it holds only what the fit uses."""

import io
import zipfile
from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from ..design import with_error_bars
from ..models import Fit
from .idioms import notebook, python_lines, r_lines
from .recipe import columns_used, recipe_of
from .script import python_files
from .spreadsheets import to_csv
from .used_steps import Preparation, narrowed

Files = Mapping[str, str | pd.DataFrame]


class Reproduction(NamedTuple):
    """This holds scripts and tables by file name, and how much of the user's data is in them."""

    files: Files
    n_rows: int
    columns: list[str]
    idioms: Mapping[str, str]  # by language, the few lines that fit the model with its libraries


def reproduction_of(
    fit: Fit,
    test: pd.DataFrame | None = None,
    steps: Preparation | None = None,
    whole_table: pd.DataFrame | None = None,
) -> Reproduction:
    """Return what repeats a fit, whose table came of these `steps` and which is scored on `test`.

    Giving the `whole_table` asks for everything: that table, every step and the whole test set.
    """
    if whole_table is None:
        fitted = fit.design.observations
        scored = fitted.test.index if fitted.test else fitted.index[:0]
        if test is not None:
            test = with_error_bars(test, fit.design.spec.error_bars)
            test = test.loc[test.index.isin(scored), fit.design.spec.columns]
        if steps is not None:
            steps = narrowed(steps, columns_used(fit), fitted.index.append(scored))
    recipe = recipe_of(fit, steps)
    optional = {"test.csv": test, "whole_table.csv": whole_table}
    tables = {name: table for name, table in optional.items() if table is not None}
    held = [recipe.data, *tables.values()]
    if steps is not None:
        held.append(steps.table)
    n_rows = recipe.data.index.append([table.index for table in held]).nunique()
    columns = [*dict.fromkeys(name for table in held for name in table)]
    usual = {"R": r_lines(recipe), "Python": python_lines(recipe)}
    idioms = {language: lines for language, lines in usual.items() if lines}
    files = python_files(recipe) | tables | ({"fit.R": idioms["R"]} if idioms else {})
    if "fit.py" in files:
        script, is_single = str(files["fit.py"]), not fit.family.is_multiclass
        files["fit.ipynb"] = notebook(script, usual["Python"], is_single)
    return Reproduction(files, n_rows, columns, idioms)


def zipped(files: Mapping[str, str | bytes | pd.DataFrame]) -> bytes:
    """Return the files as one ZIP, with each table as CSV."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, str | bytes) else to_csv(content))
    return buffer.getvalue()
