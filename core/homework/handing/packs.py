"""The ZIP files for a class, and its gradebook."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...export import WEB_PAGE, WORD, Document, Part, to_csv, zipped
from ...progress import watched
from ..assignment import Assignment, Variant
from ..marking import OUTCOMES, Paper
from .sheets import feedback_sheet, sheet_of, working_of


def file_names(assignment: Assignment) -> dict[str, str]:
    """Return a name for each student's files that any system can take, and that none shares."""
    names, taken = {}, set[str]()
    for student in (each.student for each in assignment.variants):
        words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", student.title))
        name = "-".join(words).encode()[:80].decode(errors="ignore") or "student"
        while name.casefold() in taken or re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", name):
            name += "_"
        taken.add(name.casefold())
        names[student.id] = name
    return names


def data_file(assignment: Assignment, variant: Variant) -> bytes:
    frame = assignment.population.table(np.array(variant.rows))
    whole = [
        name
        for name, each in frame.select_dtypes("number").items()
        if (each % 1 == 0).all() and each.abs().max() < 1e15
    ]
    return to_csv(frame.astype(dict.fromkeys(whole, "int64")))


def sheets_zip(assignment: Assignment) -> bytes:
    """Return a folder for each student, with their sheet and their rows."""
    files, names = dict[str, bytes](), file_names(assignment)
    for variant in watched(assignment.variants, len(assignment.variants)):
        name, sheet = names[variant.student.id], sheet_of(assignment, variant)
        files |= {f"{name}/{name}.{kind.suffix}": kind.write(sheet) for kind in (WEB_PAGE, WORD)}
        files[f"{name}/{name}.csv"] = data_file(assignment, variant)
    return zipped(files)


def keys_zip(assignment: Assignment) -> bytes:
    """Return every answer in one table, and each student's worked solution."""
    files, names, variants = dict[str, bytes](), file_names(assignment), assignment.variants
    for variant in watched(variants, len(variants)):
        sections: dict[str, list[Part]] = {
            "": [f"For {variant.student.title}."],
            **working_of(assignment, variant),
        }
        key = Document(f"{assignment.brief.title}: key", sections)
        files[f"solutions/{names[variant.student.id]}.html"] = WEB_PAGE.write(key)
    answers = pd.DataFrame([[key.value for key in each.keys] for each in variants]).rename(
        columns=lambda at: f"Q{at + 1}"
    )
    return zipped({"keys.csv": pd.concat([_who(variants), answers], axis=1), **files})


def feedback_zip(assignment: Assignment, papers: Sequence[Paper]) -> bytes:
    names, marked = file_names(assignment), [each for each in papers if each.marks]
    return zipped(
        {
            f"{names[each.variant.student.id]}.html": WEB_PAGE.write(
                feedback_sheet(assignment, each)
            )
            for each in watched(marked, len(marked))
        }
    )


def gradebook(assignment: Assignment, papers: Sequence[Paper]) -> pd.DataFrame:
    """Return a row for each student. A total that is not known is blank, and never zero."""
    rows = []
    for paper in papers:
        status = (
            "Marked"
            if paper.total is not None
            else "Needs a look"
            if paper.marks
            else "Nothing handed in"
        )
        row: dict[str, object] = {
            "Total": paper.total,
            "Out of": assignment.most_points,
            "Status": status,
        }
        row |= {f"Q{at}": each.points for at, each in enumerate(paper.marks, start=1)}
        for at, each in enumerate(paper.marks, start=1):
            outcome = f"Slip: {each.slips[0]}" if each.slips else OUTCOMES[each.outcome]
            row[f"Q{at} outcome"] = f"{outcome} (overruled)" if each.is_overruled else outcome
        rows.append(row)
    return pd.concat([_who([each.variant for each in papers]), pd.DataFrame(rows)], axis=1)


def _who(variants: Sequence[Variant]) -> pd.DataFrame:
    return pd.DataFrame(
        [(each.student.id, each.student.name) for each in variants], columns=["Student", "Name"]
    )
