"""Slopewise: `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from pages._ui.browser import CompressedScripts, plotly_route
from pages._ui.rooms import join_routes, socket_route
from pages._ui.server import lifespan
from pages._ui.shell.frame import home_route, navigation, run
from pages._ui.shell.look import styles_route
from pages._ui.shell.parcels import routes

# A page's title is the name of its file in `pages`, and so its address. The first is the home page.
PAGES = {
    "": ["Data", "Fit", "Descent", "Residuals"],
    "Why it works": ["Playground", "Likelihood", "Sampling"],
    "More models": ["Compare", "Basis", "Regularisation", "Bayes", "Logistic"],
    "Use": ["Predict", "Check", "Report"],
    "Teach": ["Lessons", "Class", "Homework"],
}

if __name__ == "__main__":  # at each visitor's every click
    run(navigation(PAGES))
else:  # `streamlit run` finds this, and imports the file once as it starts
    app = st.App(
        __file__,
        lifespan=lifespan,
        routes=[
            home_route(PAGES),
            *routes(),
            plotly_route(),
            styles_route(),
            *join_routes(),
            socket_route(),
        ],
        middleware=[Middleware(CompressedScripts)],
    )
