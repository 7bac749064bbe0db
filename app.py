"""Slopewise: `streamlit run app.py`."""

import streamlit as st

from pages._ui.shell import run

# Each address is its file's name, so that a link works before this script has ever run.
PAGES = {
    "": [
        st.Page("pages/data.py", title="Data", default=True),
        st.Page("pages/fit.py", title="Fit"),
        st.Page("pages/descent.py", title="Descent"),
        st.Page("pages/residuals.py", title="Residuals"),
    ],
}

run(st.navigation(PAGES, position="top"))
