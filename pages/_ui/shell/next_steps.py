"""Where to go from each page, and the home page's pointer to the lessons."""

import streamlit as st

from ..state import choices, settings

# From each page: the next one, and what there is to do there.
NEXT_STEPS = {
    "Data": ("Fit", "fit a model to these rows"),
    "Fit": ("Descent", "watch this fit being found"),
    "Descent": ("Residuals", "check what the fit misses"),
    "Residuals": ("Predict", "use the model on new rows"),
    "Playground": ("Likelihood", "see why the misses are squared"),
    "Likelihood": ("Sampling", "see how a fit varies from sample to sample"),
    "Sampling": ("Compare", "set models side by side"),
    "Compare": ("Basis", "bend the line into a curve"),
    "Basis": ("Regularisation", "tame a curve with a penalty"),
    "Regularisation": ("Bayes", "see a penalty as a prior belief"),
    "Bayes": ("Logistic", "predict a class in place of a number"),
    "Logistic": ("Predict", "use the model on new rows"),
    "Predict": ("Report", "take your work away"),
    "Check": ("Report", "take your work away"),
    "Report": ("Lessons", "take a guided tour"),
    "Lessons": ("Data", "try it on a file of your own"),
    "Class": ("Lessons", "put a lesson’s questions to the class"),
    "Homework": ("Check", "find the slip in an answer of your own"),
}


def offer_next_step(page: str) -> None:
    if page in NEXT_STEPS and not _is_in_a_lesson():
        following, words = NEXT_STEPS[page]
        with st.container(key="next_step"):
            st.page_link(
                f"pages/{following.lower()}.py",
                label=f"Next: {words}, on **{following}**",
                icon=":material/arrow_forward:",
                icon_position="right",
            )


def point_to_lessons(page: str) -> None:
    if page == "Data" and not _is_in_a_lesson():
        st.page_link(
            "pages/lessons.py", label="New to this? Try the Lessons", icon=":material/school:"
        )


def _is_in_a_lesson() -> bool:
    return choices.is_made(settings.LESSON)
