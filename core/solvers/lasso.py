"""The lasso, solved exactly by an active-set method.

Once it is known which coefficients are zero and what sign the others have, |θ| is just ±θ and
one linear solve gives the answer. So guess the signs, solve, and mend the guess.

Where terms are copies of each other, many θ are equally good. Earlier terms are let in first, so
the first copy takes the whole coefficient, as it does in scikit-learn and glmnet.
"""

from itertools import count

import numpy as np
from scipy.linalg import qr_delete, qr_insert
from scipy.linalg.blas import dtrsv

from ..arrays import Floats
from ..progress import watched

_EPSILON = np.finfo(float).eps
# How far a pull must exceed λ to be more than rounding: as a share of λ, and of the greatest pull
# that its column could have.
_SHARE_OF_STRENGTH, _SHARE_OF_GREATEST = 1e-10, 1e-14


def lasso_path(x: Floats, y: Floats, strengths: Floats) -> Floats:
    """Return a row for each λ: the θ that minimises ½‖y − Xθ‖² + λΣ|θ|, for a square X."""
    path, search = np.zeros((len(strengths), x.shape[1])), _ActiveSet(x, y)
    for at, strength in enumerate(strengths if x.size else ()):
        path[at] = search.solve(strength)
    return path


class _ActiveSet:
    """The terms whose coefficients are not zero, with the QR factors of their columns.

    Every test is made against a column's own size, and XᵀX is never formed, so raw terms in any
    units are solved as exactly as standardised ones.
    """

    def __init__(self, x: Floats, y: Floats) -> None:
        sizes = np.hypot.reduce(x, axis=0, initial=0.0)
        self.sizes = np.where(sizes > 0, sizes, 1.0)
        self.x, self.y = x / self.sizes, y
        self.rounding = _SHARE_OF_GREATEST * np.hypot.reduce(y, initial=0.0)
        self.theta, self.signs = np.zeros(x.shape[1]), np.zeros(x.shape[1])
        self.active: list[int] = []
        self.q, self.r = np.eye(len(y), order="F"), np.zeros((len(y), 0), order="F")

    def solve(self, strength: float) -> Floats:
        """Return the θ at which no term left at zero has a pull, Xᵀ(y − Xθ), beyond ±λ."""
        charges, tried = strength / self.sizes, set[bytes]()
        for _ in watched(count()):
            pull = self._settle(charges) @ self.x
            excess = np.abs(pull) - charges * (1 + _SHARE_OF_STRENGTH) - self.rounding
            excess[self.active] = 0.0
            # Each round lowers the loss, so signs can only come back when the rest is rounding.
            if excess.max() <= 0 or self.signs.tobytes() in tried:
                break
            tried.add(self.signs.tobytes())
            newcomer = int(np.argmax(excess >= excess.max() / 2))
            self._admit(newcomer, np.sign(pull[newcomer]))
        return self.theta / self.sizes

    def _settle(self, charges: Floats) -> Floats:
        """Move θ to the best that its signs allow, and return the residual y − Xθ."""
        while active := self.active:
            q, r = self.q[:, : len(active)], self.r[: len(active)]
            theta, signs = self.theta[active], self.signs[active]
            # XᵀXθ = Xᵀy − λ·signs, which with X = QR is Rθ = Qᵀy − R⁻ᵀλ·signs.
            fitted = self.y @ q - dtrsv(r, charges[active] * signs, trans=1)
            goal = dtrsv(r, fitted)
            crossing = np.flatnonzero(goal * signs < 0)
            if not len(crossing):
                self.theta[active] = goal
                return self.y - q @ fitted
            # Go as far as the first coefficient that reaches zero, and drop that term.
            shares = theta[crossing] / (theta - goal)[crossing]
            self.theta[active] = theta + shares.min() * (goal - theta)
            self._drop(int(crossing[shares.argmin()]))
        return self.y

    def _admit(self, term: int, sign: float) -> None:
        place = len(self.active)
        self.q, self.r = qr_insert(
            self.q, self.r, self.x[:, term], place, "col", check_finite=False
        )
        # A column that depends on the others makes a very long step, which ends at a zero.
        if abs(self.r[place, place]) < _EPSILON:
            self.r[place, place] = _EPSILON
        self.active.append(term)
        self.signs[term] = sign

    def _drop(self, place: int) -> None:
        self.q, self.r = qr_delete(self.q, self.r, place, which="col", check_finite=False)
        term = self.active.pop(place)
        self.theta[term] = self.signs[term] = 0.0
