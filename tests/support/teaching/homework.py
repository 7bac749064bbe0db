"""Assignments on invented tables, and the answers that a class could send."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from core import fit_model
from core.homework import Brief, Population, Task, numbered_students, set_homework

TEN = (
    Task("coefficient", "x"),
    Task("coefficient", "(Intercept)"),
    Task("r_squared"),
    Task("sigma"),
    Task("std_error", "x"),
    Task("coefficient_interval", "x", "upper"),
    Task("prediction"),
    Task("prediction_interval"),
    Task("loss"),
    Task("theta", "x", steps=2),
)
BRIEF = Brief("Week 3", questions=TEN, seed=48151623, at=(("x", 12.0),))


@cache
def table():
    random = np.random.default_rng(3)
    x, dose = random.uniform(2, 20, 150).round(2), random.normal(0, 1, 150).round(2)
    trials = random.integers(5, 30, 150)
    return pd.DataFrame(
        {
            "x": x,
            "dose": dose,
            "site": random.choice(["north", "south"], 150),
            "y": (20 + 2.5 * x + 3 * dose + random.normal(0, 5, 150)).round(2),
            "visits": random.poisson(np.exp(0.5 + 0.1 * x)),
            "passed": np.where(random.logistic(size=150) < 1.5 * dose + 0.4, "yes", "no"),
            "trials": trials,
            "hits": random.binomial(trials, 1 / (1 + np.exp(-0.5 - dose))),
        }
    )


def population(target="y", features=("x",), **model):
    columns = [target, *features, *filter(None, map(model.get, ("trials", "weights")))]
    return Population.of(fit_model(table(), target, features, **model), columns)


@cache
def assignment(students=12, **brief):
    return set_homework(population(), replace(BRIEF, **brief), numbered_students(students))


def rows_of(made, variant):
    return made.population.table(np.array(variant.rows))


def right_answers(variant):
    return [f"{key.value:.6g}" for key in variant.keys]
