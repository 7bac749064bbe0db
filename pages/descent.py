"""Descent."""

from pages._ui.shell import open_page

bench = open_page(__file__, "Descent", "Watch gradient descent find the fit.")
