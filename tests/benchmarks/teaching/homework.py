"""300 students by 10 questions.

The peer for setting is the least that a script would do: statsmodels' answers on one draw each,
with no slips and no redraws. The peer for marking is pandas' reading and comparing of the file.
"""

import io

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

from core import homework
from tests.benchmarks.timing import best_times
from tests.support.teaching.homework import BRIEF, population, rows_of


def measure():
    pool, students = population(), homework.numbered_students(300)
    made = homework.set_homework(pool, BRIEF, students)
    keys = np.array([[key.value for key in each.keys] for each in made.variants])
    wrong = np.random.default_rng(0).random(keys.shape) < 0.4
    answers = pd.DataFrame(keys * np.where(wrong, 1.3, 1), [each.id for each in students])
    content = answers.rename(columns=lambda at: f"Q{at + 1}").to_csv().encode()

    def by_statsmodels():
        for variant in made.variants:
            fit = smf.ols("y ~ x", rows_of(made, variant)).fit()
            fit.get_prediction({"x": [12]}).summary_frame(), fit.conf_int(), fit.rsquared

    jobs = {
        "set": (lambda: homework.set_homework(pool, BRIEF, students), by_statsmodels),
        "marked": (
            lambda: homework.mark_class(made, homework.read_submissions(content, made)),
            lambda: np.isclose(pd.read_csv(io.BytesIO(content), index_col=0), keys, 2e-3),
        ),
    }
    for name, (ours, peer) in jobs.items():
        own, other = best_times(ours, peer, repeats=2)
        print(f"{name} in {own:.2f} s: {own / other:.1f}× the peer's time")
    for write in (homework.sheets_zip, homework.keys_zip, homework.moodle_file):
        (seconds,) = best_times(lambda write=write: write(made), repeats=1)
        print(f"{write.__name__}: {seconds:.1f} s")
