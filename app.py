"""Slopewise: `streamlit run app.py`."""

import streamlit as st

from pages._ui.shell.frame import run

# Each address is its file's name, so that a link works before this script has ever run.
PAGES = {
    "": [
        st.Page("pages/data.py", title="Data", default=True),
        st.Page("pages/fit.py", title="Fit"),
        st.Page("pages/descent.py", title="Descent"),
        st.Page("pages/residuals.py", title="Residuals"),
    ],
    "Why it works": [
        st.Page("pages/playground.py", title="Playground"),
        st.Page("pages/likelihood.py", title="Likelihood"),
        st.Page("pages/sampling.py", title="Sampling"),
    ],
    "More models": [
        st.Page("pages/compare.py", title="Compare"),
        st.Page("pages/basis.py", title="Basis"),
        st.Page("pages/regularisation.py", title="Regularisation"),
        st.Page("pages/bayes.py", title="Bayes"),
        st.Page("pages/logistic.py", title="Logistic"),
    ],
    "Use and teach": [
        st.Page("pages/predict.py", title="Predict"),
        st.Page("pages/check.py", title="Check"),
        st.Page("pages/report.py", title="Report"),
        st.Page("pages/lessons.py", title="Lessons"),
    ],
}

run(st.navigation(PAGES, position="top"))
