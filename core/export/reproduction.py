"""The ZIP that repeats a fit. Unless asked for more, it holds only what the fit uses."""

import io
import zipfile
from collections.abc import Mapping

import pandas as pd

from ..models import Fit
from ..wording import counted, listing
from .script import columns_used, script, script_data
from .spreadsheets import to_csv
from .steps_script import steps_files
from .used_steps import Preparation, narrowed

Files = Mapping[str, str | pd.DataFrame]


def reproduction_files(
    fit: Fit,
    frame: pd.DataFrame,
    test: pd.DataFrame | None = None,
    steps: Preparation | None = None,
    whole_table: pd.DataFrame | None = None,
) -> Files:
    """Scripts and tables by file name, for a fit to `frame` that is scored on `test`.

    Giving the `whole_table` asks for everything: that table, every step and the whole test set.
    """
    files: dict[str, str | pd.DataFrame] = {
        "fit.py": script(fit),
        "data.csv": script_data(fit, frame),
    }
    if whole_table is None:
        fitted, columns = fit.design.observations, columns_used(fit)
        scored = fitted.test.index if fitted.test else fitted.index[:0]
        if test is not None:
            test = test.loc[test.index.isin(scored), fit.design.spec.columns]
        if steps is not None:
            steps = narrowed(steps, columns, fitted.index.append(scored))
    else:
        files["whole_table.csv"] = whole_table
    if test is not None:
        files["test.csv"] = test
    return files if steps is None else files | steps_files(steps)


def about_tables(files: Files) -> list[str]:
    """A sentence for each table among the files, which says what it holds."""
    return [
        f"{name} has {counted(len(table), 'row')} of {listing(table.columns, most=12)}."
        for name, table in files.items()
        if isinstance(table, pd.DataFrame)
    ]


def zipped(files: Files) -> bytes:
    """The files as one ZIP, with each table as CSV."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, str) else to_csv(content))
    return buffer.getvalue()


def reproduction_zip(fit: Fit, frame: pd.DataFrame) -> bytes:
    """fit.py beside data.csv, for a fit that has no steps and no test set."""
    return zipped(reproduction_files(fit, frame))
