"""Least squares in exact fractions: the oracle for accuracy."""

import math
from fractions import Fraction


def polynomial_rows(x, degree, intercept=True):
    return [[Fraction(value) ** k for k in range(1 - intercept, degree + 1)] for value in x]


def least_squares(rows, y):
    """Coefficients and standard errors, by Gauss-Jordan elimination on the normal equation."""
    rows, y = [[*map(Fraction, row)] for row in rows], [*map(Fraction, y)]
    p = len(rows[0])
    system = [
        [sum(row[i] * row[j] for row in rows) for j in range(p)]
        + [sum(row[i] * target for row, target in zip(rows, y, strict=True))]
        + [Fraction(i == j) for j in range(p)]
        for i in range(p)
    ]
    for i in range(p):
        system[i] = [entry / system[i][i] for entry in system[i]]
        for k in set(range(p)) - {i}:
            system[k] = [a - system[k][i] * b for a, b in zip(system[k], system[i], strict=True)]
    theta = [line[p] for line in system]
    fitted = [sum(a * b for a, b in zip(row, theta, strict=True)) for row in rows]
    variance = sum((a - b) ** 2 for a, b in zip(y, fitted, strict=True)) / (len(y) - p)
    return theta, [math.sqrt(variance * system[i][p + 1 + i]) for i in range(p)]


def correct_digits(values, truths):
    pairs = zip(values, truths, strict=True)
    errors = [abs(Fraction(value) - Fraction(truth)) / (abs(truth) or 1) for value, truth in pairs]
    return -math.log10(max(*errors, 1e-17))
