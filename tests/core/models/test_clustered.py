"""CR2, its degrees of freedom, and the automatic errors of rows that come in groups."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from core import InputError, compare_fits, fit_linear, fit_logistic
from core.models import Projection, cr2, intervals
from core.models.errors.sandwich import hc2
from tests.support import oracle
from tests.support.worlds import UNEQUAL, WORLDS, classes, coverage, panel, schools, treated

BY_SCHOOL = {"errors": "cr2", "cluster": "school"}


def pupils(sizes=(1, 2, *UNEQUAL)):
    random = np.random.default_rng(0)
    frame = schools(random, 0.3, sizes)
    return frame.assign(z=random.lognormal(size=len(frame)), w=random.integers(1, 4, len(frame)))


@pytest.mark.parametrize("rows", [None, "weights", "counts"])
def test_coefficients_and_predictions_agree_with_the_whole_matrices(rows):
    frame = pupils()
    fit = fit_linear(frame, "y", ["x", "z"], **BY_SCHOOL, **({rows: "w"} if rows else {}))
    frame = frame.loc[frame.index.repeat(frame.w)] if rows == "counts" else frame
    roots = np.sqrt(frame.w.to_numpy()) if rows == "weights" else np.ones(len(frame))
    x = np.c_[np.ones(len(frame)), frame.x, frame.z]
    e = (frame.y.to_numpy() - x @ fit.estimates) * roots
    wanted = np.r_[np.eye(3), [[1, 2, 5]]]
    errors, df = oracle.cr2(x * roots[:, None], e, frame.school.to_numpy(), wanted)
    assert_allclose(fit.coefficients["std_error"], errors[:3])
    assert_allclose(fit.degrees_of_freedom, df[:3])
    band = intervals(fit, {"x": np.array([2.0]), "z": np.array([5.0])}, 1).iloc[0]
    assert band.upper - band.prediction == pytest.approx(errors[3] * stats.t.ppf(0.975, df[3]))
    assert_allclose(fit.effects()["p_value"], fit.coefficients["p_value"][1:], rtol=1e-5)
    assert_allclose(fit.anova()["p_value"], fit.coefficients["p_value"][1:])


def test_hc2_is_cr2_with_a_group_for_each_row():
    frame = pupils((30,))
    span = Projection.onto(np.c_[np.ones(30), frame.z])
    e = frame.y.to_numpy() - span.part_of(frame.y.to_numpy())
    ours, by_groups = hc2(span, e), cr2(span, e, np.arange(30))
    assert_allclose(ours.matrix, by_groups.matrix)
    assert_allclose(ours.df_of(np.eye(2)), by_groups.df_of(np.eye(2)))


def test_very_many_predictions_get_nearly_the_same_degrees_of_freedom():
    fit = fit_linear(pupils((4,) * 2_000), "y", ["x", "z"], **BY_SCHOOL)
    many = np.tile(fit.design.conversion.matrix, (3_000, 1))
    found = fit.inference.errors_and_df(many)[1][:3]
    assert_allclose(stats.t.ppf(0.975, found), stats.t.ppf(0.975, fit.degrees_of_freedom), 0.005)


@pytest.mark.parametrize("errors", ["auto", "cluster", "cr2"])
def test_one_treated_group_has_no_interval_and_the_notes_say_why(errors):
    frame = treated(np.random.default_rng(0), 1, 12).assign(z=np.sin(range(240)))
    fit = fit_linear(frame, "y", ["x", "z"], errors=errors, cluster="school")
    assert fit.coefficients["p_value"].isna().tolist() == [False, True, False]
    assert fit.anova()["p_value"].isna().tolist() == [True, False]
    assert np.isnan(fit.summary.f_p_value)
    assert "x rests on a single school" in " ".join(fit.notes)


def test_automatic_intervals_are_the_widest_of_each_grouping_and_the_textbook():
    frame = panel(np.random.default_rng(0), 1, 1)
    fit = fit_linear(frame, "y", ["x"], errors="auto")
    assert {each.column for each in fit.errors.clusters} == {"firm", "year"}
    each = [fit_linear(frame, "y", ["x"], errors="cr2", cluster=by) for by in ("firm", "year")]
    uppers = [other.coefficients["upper"] for other in (*each, fit.textbook)]
    assert_allclose(fit.coefficients["upper"], np.max(uppers, axis=0))


def test_groups_that_are_a_feature_keep_the_textbooks_interval_for_their_levels():
    fit = fit_linear(pupils(UNEQUAL), "y", ["x", "school"], errors="auto", cluster="school")
    assert (fit.coefficients["upper"] >= fit.textbook.coefficients["upper"] - 1e-9).all()


def test_logistic_tests_follow_the_clustered_errors():
    frame = classes(np.random.default_rng(0), 0.3).assign(z=np.sin(range(500)))
    small, large = (fit_logistic(frame, "y", each, **BY_SCHOOL) for each in (["x"], ["x", "z"]))
    assert small.summary.model_p_value == pytest.approx(small.coefficients.at["x", "p_value"])
    of_z = large.coefficients.at["z", "p_value"]
    assert compare_fits(small, large)["p_value"].iloc[1] == pytest.approx(of_z)
    assert large.anova().at["z", "p_value"] == pytest.approx(of_z)


def test_a_joint_test_of_group_level_features_keeps_its_size():
    random, found = np.random.default_rng(0), []
    for _ in range(60):
        values = random.normal(size=(12, 4)).repeat(8, axis=0)
        values[:, 3] += random.normal(size=96)
        frame = pd.DataFrame(values, columns=[*"abcy"]).assign(school=np.arange(96) // 8)
        found.append(fit_linear(frame, "y", [*"abc"], **BY_SCHOOL).summary.f_p_value)
    assert np.isfinite(found).all() and np.mean(np.less(found, 0.05)) <= 0.08


@pytest.mark.parametrize("errors", ["classical", "hc3", "newey_west"])
def test_a_cluster_is_never_ignored(errors):
    with pytest.raises(InputError, match="takes no account of school"):
        fit_linear(pupils(), "y", ["x"], errors=errors, cluster="school")


@pytest.mark.parametrize("world", ["12 groups of 3 to 120 rows, 0.2", "the same, 30 rows"])
def test_automatic_intervals_hold_where_the_textbooks_do_not(world):
    textbook, automatic, _ = coverage(WORLDS[world], 100)
    assert textbook < 0.7 and automatic >= 0.86  # 92%, less two standard errors
