"""Invented laboratory tables, in units from 1e−9 to 1e9, with the truth behind each."""

import numpy as np
import pandas as pd
from scipy.optimize import least_squares

# A formula, and from (uniform, x's unit, y's unit): the ends of x in that unit, and the truth.
# With no ends, x is doses over six powers of ten, and zero.
# ruff: noqa: C408
WORLDS = {
    "A*exp(-x/tau)+c": lambda u, X, Y: (0, 1, dict(A=Y, tau=X * u(0.05, 0.6), c=Y * u(-1, 3))),
    "Vmax*x/(Km+x)": lambda u, X, Y: (0, 1, dict(Vmax=Y, Km=X * u(0.02, 0.6))),
    "K/(1+exp(-r*(x-mid)))": lambda u, X, Y: (
        20,
        21,
        dict(K=Y, r=u(5, 25) / X * np.sign(u(-1, 1)), mid=X * u(20.3, 20.7)),
    ),
    "a*x^b": lambda u, X, Y: (0.1, 1, dict(a=Y / X ** (b := u(-3, 4)), b=b)),
    "A*exp(-(x-centre)^2/(2*width^2))+c": lambda u, X, Y: (
        100,
        101,
        dict(A=Y * np.sign(u(-1, 1)), centre=X * u(100.1, 100.9), width=X * u(0.03, 0.2), c=Y * 3),
    ),
    "bottom+(top-bottom)/(1+(EC50/x)^hill)": lambda u, X, Y: (
        None,
        None,
        dict(bottom=Y * 0.1, top=Y, EC50=X * 10 ** u(-4, -1.5), hill=u(0.6, 2.5)),
    ),
    "A*exp(-g*x)*cos(w*x+phi)+c": lambda u, X, Y: (
        0,
        1,
        dict(A=Y, g=u(0.3, 3) / X, w=u(6, 100) / X, phi=u(-3, 3), c=Y * 5),
    ),
    "A*sin(2*pi*(x-t0)/T)+c": lambda u, X, Y: (
        50,
        51,
        dict(A=Y, t0=X * u(0, 1), T=X / u(1.5, 15), c=Y),
    ),
    "A*exp(-E/(8.314*x))": lambda u, X, Y: (
        1,
        1.3,
        dict(A=Y * np.exp((e := u(5, 40)) / 1.3), E=e * 8.314 * X),
    ),
    "A*exp(-E/(1.380649e-23*x))": lambda u, X, Y: (
        1,
        1.3,
        dict(A=Y * np.exp((e := u(5, 40)) / 1.3), E=e * 1.380649e-23 * X),
    ),
    "A/sqrt((w0^2-x^2)^2+(g*x)^2)": lambda u, X, Y: (
        0.2,
        2,
        dict(A=Y * X * X * 0.15, w0=X * u(0.6, 1.6), g=X * u(0.08, 0.3)),
    ),
    "A/(1+((x-x0)/g)^2)+b+m*x": lambda u, X, Y: (
        10,
        11,
        dict(A=Y, x0=X * u(10.2, 10.8), g=X * u(0.03, 0.1), b=Y, m=Y / X * 0.5),
    ),
    "a*exp(-k1*x)+b*exp(-k2*x)": lambda u, X, Y: (
        0,
        1,
        dict(a=Y, k1=u(15, 30) / X, b=Y / 2, k2=u(1, 3) / X),
    ),
    "D*ka/(ka-ke)*(exp(-ke*x)-exp(-ka*x))": lambda u, X, Y: (
        0,
        1,
        dict(D=Y, ka=u(15, 30) / X, ke=u(1, 3) / X),
    ),
    "I0*(exp(x/Vt)-1)": lambda u, X, Y: (0.7, 1, dict(I0=Y * np.exp(-(e := u(10, 25))), Vt=X / e)),
    "I0*(sin(k*(x-x0))/(k*(x-x0)))^2+b": lambda u, X, Y: (
        0,
        1,
        dict(I0=Y, k=u(15, 40) / X, x0=X * u(0.4, 0.6), b=Y * 0.1),
    ),
    "Vmax*x^n/(K^n+x^n)": lambda u, X, Y: (0, 1, dict(Vmax=Y, K=X * u(0.2, 0.6), n=u(1, 4))),
    "a*log(x-x0)+b": lambda u, X, Y: (3, 4, dict(a=Y / 3, x0=X * u(2.5, 2.98), b=Y)),
    "A/(x^5*(exp(B/x)-1))": lambda u, X, Y: (0.1, 1.5, dict(A=Y * X**5, B=X * u(1.5, 2.5))),
    "b+(t-b)/(1+10^((m-log10(x))*h))": lambda u, X, Y: (
        None,
        None,
        dict(b=Y * 0.1, t=Y, m=np.log10(X) + u(-4, -1.5), h=u(0.6, 2.5)),
    ),
    "a*exp(-(x-m1)^2/s1^2)+b*exp(-(x-m2)^2/s2^2)+c": lambda u, X, Y: (
        5,
        6,
        dict(
            a=Y, m1=X * u(5.2, 5.4), s1=X * 0.06, b=Y * 0.5, m2=X * u(5.55, 5.85), s2=X * 0.09, c=Y
        ),
    ),
    "a+b*max(x-k,0)": lambda u, X, Y: (5, 6, dict(a=Y, b=2 * Y / X, k=X * u(5.2, 5.8))),
    "K*exp(-b*exp(-c*x))": lambda u, X, Y: (0, 1, dict(K=Y, b=u(3, 30), c=u(5, 10) / X)),
    "a*cosh((x-x0)/a)+c": lambda u, X, Y: (0, 1, dict(a=X * u(0.2, 0.5), x0=X * u(0.3, 0.7), c=X)),
    "A*cos(x*pi/180-p)^2+b": lambda u, X, Y: (0, 360 / X, dict(A=Y, p=u(0, 3), b=Y / 9)),
    "a*sin(w1*x+p1)+b*sin(w2*x+p2)": lambda u, X, Y: (
        0,
        1,
        dict(a=Y, w1=u(10, 40) / X, p1=u(0, 6), b=Y * 0.6, w2=u(50, 90) / X, p2=u(0, 6)),
    ),
    "V*x/(Km+x+x^2/Ki)": lambda u, X, Y: (0, 1, dict(V=Y, Km=X * u(0.02, 0.1), Ki=X * u(0.2, 0.6))),
    "2*pi*sqrt((x+d)/g)": lambda u, X, Y: (0.2, 1, dict(d=X * 0.05, g=X / Y**2 * 40)),
    "A*exp(-(x/tau)^beta)": lambda u, X, Y: (0, 1, dict(A=Y, tau=X * u(0.1, 0.5), beta=u(0.4, 2))),
    "K/(1+(K/N0-1)*exp(-r*x))": lambda u, X, Y: (
        0,
        1,
        dict(K=Y, N0=Y * 10 ** u(-4, -1), r=u(10, 16) / X),
    ),
}
_FUNCTIONS = {name: getattr(np, name) for name in "exp log log10 sqrt sin cos cosh pi".split()}  # noqa: SIM905


def by_numpy(formula, x, values):
    """The curve's heights by Python's own arithmetic, which shares no code with ours."""
    with np.errstate(all="ignore"):
        return eval(formula.replace("^", "**"), {**_FUNCTIONS, "max": np.maximum, "x": x, **values})


def lab_table(formula, seed, n_rows=60):
    """A table with 2% noise, and the least RSS that scipy finds when it begins at the truth."""
    random = np.random.default_rng([seed, len(formula)])
    x_unit, y_unit = 10 ** random.uniform(-9, 9, 2)
    low, high, truth = WORLDS[formula](random.uniform, x_unit, y_unit)
    doses = np.append(0, np.logspace(-6, 0, n_rows // 3))
    x = x_unit * (doses if low is None else np.linspace(low, high, n_rows))
    heights = by_numpy(formula, x, truth)
    size = np.ptp(heights)
    y = heights + 0.02 * size * random.normal(size=len(x))

    def misses(multiples):
        values = {name: truth[name] * each for name, each in zip(truth, multiples, strict=True)}
        return (by_numpy(formula, x, values) - y) / size

    found = least_squares(misses, np.ones(len(truth)), x_scale="jac", ftol=1e-12, xtol=1e-12)
    return pd.DataFrame({"x": x, "y": y}), 2 * found.cost * size**2
