"""Slopewise: `streamlit run app.py`."""

from pages._ui.shell.frame import navigation, run

# A page's title is the name of its file in `pages`, and so its address. The first is the home page.
PAGES = {
    "": ["Data", "Fit", "Descent", "Residuals"],
    "Why it works": ["Playground", "Likelihood", "Sampling"],
    "More models": ["Compare", "Basis", "Regularisation", "Bayes", "Logistic"],
    "Use and teach": ["Predict", "Check", "Report", "Lessons"],
}

run(navigation(PAGES))
