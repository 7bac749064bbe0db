"""Every solver on the current design, side by side."""

import pandas as pd
import streamlit as st

from core.design import Design
from core.diagnostics import compare_solvers
from core.wording import decimals, number

from ...kit import show
from ...state import derived

_compare = derived(doing="Running every solver")(compare_solvers)


def solver_comparison(design: Design) -> None:
    panel = st.expander("Compare the solvers", key="solver comparison", on_change="rerun")
    if not panel.open:
        return
    with panel:
        comparison = _compare(design)
        solvers = comparison.solvers
        rows = {
            "Time (ms)": [number(1000 * seconds, 2) for seconds in solvers["seconds"]],
            "Steps": [f"{steps:,}" if steps else "–" for steps in solvers["steps"]],
            "Digits agreeing with QR": [decimals(digits, 1) for digits in solvers["digits"]],
            "Outcome": solvers["outcome"],
        }
        show.table(pd.DataFrame(rows).rename_axis("Solver"))
        show.sentence(
            f"With its columns at equal length, X has condition number "
            f"{number(comparison.condition, 3)}. The normal equation works with XᵀX, which squares "
            f"that, so of the 16 digits in a float it can lose about "
            f"{min(round(comparison.digits_at_risk), 16)}. QR and SVD use centred columns, with "
            f"condition number {number(comparison.working_condition, 3)}, and QR then refines its "
            "answer in 32-digit arithmetic wherever digits are in doubt."
        )
        show.caption(
            f"All start from one pass over the rows, which took "
            f"{number(1000 * comparison.reduction_seconds, 2)} ms. Batches alone never settle, "
            "so the stochastic solvers end with steps on all the rows."
        )
