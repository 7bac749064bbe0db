"""A laboratory student's round: drag a parameter, fix another, and work a quantity out."""

import numpy as np
from playwright.sync_api import expect
from scipy.optimize import curve_fit

from tests.support.data import example


def test_a_fixed_parameter_and_a_quantity_outlast_back_and_a_reload(app):
    t, counts, bars = example("decay").to_numpy().T
    (_, tau), _ = curve_fit(lambda t, a, tau: a * np.exp(-t / tau), t, counts, [5e3, 2e3], bars)
    app.open("/fit?example=decay").click("Parameters")
    app.page.get_by_role("slider", name="tau").press("End")
    expect(app.main).not_to_contain_text("χ² is 16.05.")
    expect(app.press("Back to the best fit").main).to_contain_text("χ² is 16.05.")
    with app.popover("Start, bound or fix"):
        app.type("c: fix at", 0)
    app.click("Work out a quantity from the coefficients").type("Formula", "half = log(2)*tau")
    app.go_to("Residuals").back().reload()
    expect(app.main).to_contain_text(f"{np.log(2) * tau:,.1f}")
