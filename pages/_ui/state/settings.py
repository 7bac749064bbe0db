"""Every link parameter. Options, limits and defaults that depend on the data come from its page."""

from collections.abc import Mapping
from typing import Any

from core.courses import COURSES, DIVISORS
from core.demos import (
    FEWEST_ROWS,
    FEWEST_SAMPLES,
    MOST_ROWS,
    MOST_SAMPLES,
    SCENARIOS,
    VIOLATIONS,
    Sine,
)
from core.descent import OPTIMISERS
from core.design import FAMILIES, form_from_code
from core.diagnostics import FLEXIBLE, MOST_BINS
from core.models import ERROR_KINDS, all_solvers
from core.solvers import CONVENTIONS
from core.tables import MOST_SYNTHETIC_ROWS, Recipe
from core.validation import METHODS, Split

from .setting import Choices, N, Setting, T, boolean

SETTINGS: dict[str, Setting[Any]] = {}


def _new(name: str, **more: Any) -> Setting[Any]:
    return SETTINGS.setdefault(name, Setting(name, None, **more))


def _declare(setting: Setting[T]) -> Setting[T]:
    SETTINGS[setting.name] = setting
    return setting


def _flag(name: str, default: bool = False, **more: Any) -> Setting[bool]:
    return _declare(_new(name, **more).read_by(boolean, default))


def _number(name: str, default: N | None, lowest: N, highest: N, **more: Any) -> Setting[N]:
    return _declare(_new(name, **more).between(lowest, highest, default))


def _one_of(name: str, options: Mapping[T, str], default: Any = None, **more: Any) -> Setting[T]:
    return _declare(_new(name, **more).among(options, default))


def _seed(name: str) -> Setting[int]:
    return _number(name, 0, 0, 999_999)


def _titles(found: Mapping[str, Any]) -> dict[str, str]:
    return {name: each.title for name, each in found.items()}


_FOR_THE_TERMS = "start basis flexibility period"
_IN_THE_TARGETS_UNITS = "start prior_precision noise_precision"
_PENALTIES = {"ridge": "Ridge", "lasso": "Lasso"}

# The tab, and the data
PRESENT = _flag("present", scope="tab")
LESSON, LESSON_STEP = _new("lesson", scope="tab"), _new("lesson_step", scope="tab")
READING, EDITS = _new("reading"), _new("edits", spoken="edited cells and excluded rows")
TRUTH = _new("truth", outdates="edits target features interactions")
SIZE = _number("size", Recipe.size, 2, MOST_SYNTHETIC_ROWS, outdates="edits")
NOISE = _number("noise", Recipe.noise, 0.0, 1e12, outdates="edits")
DATA_SEED = _number("data_seed", 0, 0, 999_999, outdates="edits")
FIRST_ROW, COLUMN = _new("first_row"), _new("column")
SORT_BY, SORT_DOWN = _new("sort_by", outdates="first_row"), _flag("sort_down", outdates="first_row")
SIM_X = _new("sim_x", is_list=True, outdates="edits target features interactions")
SIM_MEAN, SIM_NOISE = _new("sim_mean", outdates="edits"), _new("sim_noise", outdates="edits")
SIM_BINARY = _flag("sim_binary", outdates="edits family positive log_target solver")
DATA_VIEW = _one_of(
    "data_view",
    {
        "table": "Table",
        "explore": "Explore",
        "steps": "Steps",
        "test": "Test set",
        "simulate": "Simulate",
    },
)
EXPLORE = _one_of(
    "explore",
    {"columns": "Columns", "pair": "A pair", "correlations": "Correlations", "matrix": "Matrix"},
    outdates="explored",
)
EXPLORE_X, EXPLORE_Y, EXPLORE_BY = _new("explore_x"), _new("explore_y"), _new("explore_by")
EXPLORED = _new("explored", is_list=True)
STEP, STEP_KIND = _new("step", is_list=True), _new("step_kind")
TEST = _one_of(
    "test",
    {
        "none": "Nothing",
        "share": "A random share",
        "last": "The last rows",
        "rule": "A rule",
        "file": "A second file",
    },
)
TEST_SHARE, TEST_SEED = _number("test_share", 25, 1, 90), _seed("test_seed")
TEST_LAST = _number("test_last", None, 1, 10**9)
TEST_FILE, TEST_READING = _new("test_file", outdates="test_reading"), _new("test_reading")
TEST_RULE = _new("test_rule").usually("")

# The model
TARGET = _new(
    "target",
    outdates=f"family positive log_target selected candidates {_IN_THE_TARGETS_UNITS}",
    spoken="the target",
)
FEATURES = _new("features", is_list=True, outdates="start selected", spoken="the features")
FAMILY = _one_of("family", {name: name.capitalize() for name in FAMILIES}, outdates="start")
POSITIVE = _new("positive", spoken="the class to model")
DEGREE = _number("degree", 1, 1, 30, outdates=_FOR_THE_TERMS)
FORM, SHAPING = _new("form.NAME", parse=form_from_code, outdates=_FOR_THE_TERMS), _new("shaping")
INTERACTIONS, CROSS = _new("interactions", is_list=True), _flag("cross")
LOG_TARGET = _flag("log_target", outdates=_IN_THE_TARGETS_UNITS, spoken="the log of the target")
INTERCEPT = _flag("intercept", True)
PENALTY = _one_of(
    "penalty",
    {"none": "None"} | _PENALTIES,
    outdates="lambda shrink strength refits_strength",
    spoken="the penalty",
)
LAMBDA = _number("lambda", None, 0.0, 1e300, outdates="shrink strength refits_strength", spoken="λ")
SOLVER = _one_of(
    "solver",
    _titles(all_solvers()),
    scope="portable",
    outdates="optimiser batch",
    spoken="the solver",
)
ERRORS = _one_of("errors", ERROR_KINDS, scope="portable")
CLUSTER, TIME = _new("cluster", spoken="the clusters"), _new("time", spoken="the time order")
LAGS = _number("lags", None, 0, 10_000)
WEIGHTS = _new("weights", outdates="weight_power", spoken="the weights")
WEIGHT_POWER, COUNTS = _number("weight_power", 1.0, -8.0, 8.0), _new("counts", spoken="the counts")
_COURSES = _titles(COURSES)
COURSE = _one_of(
    "course",
    _COURSES,
    scope="portable",
    outdates="symbols loss lambda_as standardise_penalty penalise_intercept sd_less strength "
    "refits_strength",
)
SYMBOLS = _one_of("symbols", _COURSES, scope="portable")
_ON = {True: "Standardised terms", False: "Raw terms"}
CONVENTION: dict[str, Setting[Any]] = {
    "lambda_as": _one_of("lambda_as", _COURSES, scope="portable", outdates="strength"),
    "standardise": _one_of("standardise_penalty", _ON, scope="portable", outdates="strength start"),
    "penalises_intercept": _flag("penalise_intercept", scope="portable"),
    "ddof": _one_of("sd_less", dict(enumerate(DIVISORS)), scope="portable"),
}
OF_THE_COURSE = ("course", "symbols", *(each.name for each in CONVENTION.values()))
SELECTED = _flag("selected")
COLUMN_CHOICES = ("target", "features", "weights", "counts", "cluster", "time")
MODEL_CHOICES = (
    *COLUMN_CHOICES,
    *("degree", "form", "interactions", "cross", "log_target", "family", "positive", "intercept"),
    *("solver", "penalty", "lambda", "errors", "lags", "weight_power", "selected", "theta"),
)

# Fit, Compare and Report
FIT_VIEW, HELD = _new("fit_view"), _new("held.NAME")
PANELS, ADDED_PANELS = _new("panels", is_list=True), _new("added_panels", is_list=True)
SEQUENTIAL, COMBINATION = _flag("sequential"), _new("combination").usually("")
KEPT = _new("kept", is_list=True)
COMPARE = _one_of(
    "compare",
    {
        "kept": "Your models",
        "features": "Each feature",
        "degrees": "Each degree",
        "groups": "Each group",
        "select": "Choose features",
    },
)
HIGHEST_DEGREE, GROUPS_OF = _number("highest_degree", 4, 2, 10), _new("groups_of")
SEARCH = _new("search", outdates="subset_size")
CANDIDATES, SUBSET_SIZE = (
    _new("candidates", is_list=True, outdates="subset_size"),
    _new("subset_size"),
)
REPORT_TITLE, REPORT_TEXT = _new("report_title").usually(""), _new("report_text").usually("")

# Descent
OPTIMISER = _one_of(
    "optimiser",
    _titles(OPTIMISERS),
    scope="portable",
    outdates="rate momentum",
    spoken="Descent’s optimiser",
)
RATE = _number("rate", None, 1e-150, 1e150, scope="portable", spoken="the learning rate")
STEPS = _new("steps", scope="portable", spoken="the number of steps")
BATCH, SHUFFLE = _new("batch", spoken="the batch size"), _seed("shuffle")
STANDARDISE = _flag("standardise", True, scope="portable", outdates="start")
LOSS = _one_of("loss", {name: name for name in CONVENTIONS}, scope="portable")
MOMENTUM, DECAY = _new("momentum", spoken="the momentum"), _flag("decay")
START = _new("start", spoken="Descent’s start")
RACE = _one_of(
    "race",
    {
        "none": "Nobody",
        "optimisers": "Other optimisers",
        "rates": "Other rates",
        "batches": "Other batch sizes",
    },
)
RIVALS, RATES, BATCHES = _new("rivals", is_list=True), _new("rates"), _new("batches")
PLANE = _one_of(
    "plane",
    {
        "coefficients": "Two coefficients",
        "principal": "The path’s principal plane",
        "valley": "Along and across the valley",
    },
)
LEAD = _one_of("lead", {name: name for name in ("surface", "contours", "model", "loss", "all")})
THETA = _new("theta")
ACROSS, UP, DETAIL = _new("across"), _new("up"), _new("detail")

# Residuals, Logistic and Predict
BINS = _number("bins", None, 3, MOST_BINS)
RESIDUAL_VIEW, RESIDUAL_ALONG = _new("residual_view"), _new("residual_along")
LOGISTIC_VIEW, THRESHOLD = _new("logistic_view"), _number("threshold", 0.5, 0.01, 0.99)
NEW_ROWS = _one_of("new_rows", {"type": "Type values", "upload": "Upload rows"})
AT = _new("at.NAME")
LEVEL = _one_of("level", {level: f"{level}%" for level in (80, 90, 95, 99)}, 95)

# Check
CHECK_VIEW = _one_of("check_view", {"answer": "Check my answer", "by_hand": "Worked by hand"})
QUANTITY, ANSWER = _new("quantity"), _new("answer").usually("")
CHECK_TERM, CHECK_END = _new("check_term"), _new("check_end")
SLIP = _new("slip")
CHECK_STEPS = _number("check_steps", 1, 0, 50_000)

# Playground, Likelihood and Sampling
PLAY_FROM, PLAY_X = _new("play_from", outdates="play_drag play_reveal"), _new("play_x")
PLAY_DRAG = _one_of("play_drag", {"line": "Line", "points": "Points"})
PLAY_LINE, PLAY_POINTS, PLAY_SHEET = _new("play_line"), _new("play_points"), _new("play_sheet")
PLAY_REVEAL = _flag("play_reveal")
DERIVATION, MOVED = _new("derivation"), _new("moved")
NUDGE, STRETCH = _number("nudge", 0.0, -1.5, 1.5), _number("stretch", 1.0, 0.4, 3.0)
SAMPLING = _one_of(
    "sampling",
    {"one": "One sample", "many": "Many samples", "own": "Your data", "bootstrap": "Bootstrap"},
)
VIOLATION = _one_of("violation", _titles(VIOLATIONS))
SCENARIO = _one_of("scenario", SCENARIOS)
SAMPLE_PRESET = _new("sample_preset", outdates="sample_rows sample_sigma sample_bins")
SAMPLE_ROWS = _number("sample_rows", None, FEWEST_ROWS, MOST_ROWS)
SAMPLE_SIGMA = _number("sample_sigma", None, 0.001, 1e3)
SAMPLE_BINS, SAMPLE_SEED = _number("sample_bins", None, 3, 100), _seed("sample_seed")
SAMPLES = _number("samples", 1_000, FEWEST_SAMPLES, MOST_SAMPLES)
SAMPLE_LEVEL = _one_of("sample_level", {0.8: "80%", 0.9: "90%", 0.95: "95%", 0.99: "99%"}, 0.95)
RESAMPLED, RESAMPLES = _new("resampled"), _number("resamples", None, 50, 5_000)

# Basis, Regularisation and Bayes
SINE = _flag(
    "sine",
    outdates="along flexibility period strength pair_x pair_y revealed grow belief_x belief_y "
    "prior_precision noise_precision",
)
SINE_ROWS, SINE_SEED = _number("sine_rows", Sine.rows, 3, 1000), _seed("sine_seed")
SINE_NOISE = _number("sine_noise", Sine.noise, 0.0, 5.0)
SINE_FORM = _one_of(
    "sine_form",
    {
        "polynomial:9": "Degree 9",
        "polynomial:15": "Degree 15",
        "polynomial:3": "Cubic",
        "linear": "Line",
        "gaussian:9": "9 bumps",
    },
)
SPLIT, FOLDS = _one_of("split", METHODS), _number("folds", Split.folds, 2, 50)
HELD_OUT, SPLIT_SEED = _number("held_out", round(100 * Split.share), 5, 90), _seed("split_seed")
ALONG = _new("along", outdates="basis flexibility period")
BASIS_VIEW = _one_of(
    "basis_view",
    {"parts": "Build a curve", "compare": "Compare the bases", "refits": "Bias and variance"},
)
BASIS = _one_of("basis", _titles(FLEXIBLE), outdates="flexibility")
SWEEP = _one_of("sweep", {"size": "Flexibility", "penalty": "Penalty λ"})
REFITS_STRENGTH = _number("refits_strength", None, 1e-300, 1e300)
REFITS_PERIOD = _number("refits_period", None, 1e-100, 1e100)
FLEXIBILITY, PERIOD = _new("flexibility"), _number("period", None, 1e-100, 1e100)
SHRINK_VIEW = _one_of(
    "shrink_view", {"paths": "Coefficient paths", "fit": "The fit", "budget": "Circle and diamond"}
)
SHRINK = _one_of("shrink", _PENALTIES, outdates="strength")
STRENGTH = _number("strength", None, 1e-300, 1e300)
MORE_TERMS, PAIR = _flag("more_terms", outdates="strength"), (_new("pair_x"), _new("pair_y"))
BAYES_VIEW = _one_of(
    "bayes_view", {"rows": "Row by row", "intervals": "Intervals and ridge", "evidence": "Evidence"}
)
PRIOR_ON = _one_of("prior_on", {"standardised": "Standardised terms", "raw": "Raw coefficients"})
PRIOR_PRECISION = _number("prior_precision", None, 0.0, 1e300, spoken="the prior precision")
NOISE_PRECISION = _number("noise_precision", None, 0.0, 1e300, spoken="the noise precision")
REVEALED, DRAW_SEED, GROW = _new("revealed"), _seed("draw_seed"), _new("grow")
IN_ORDER, ZOOM_POSTERIOR = _flag("in_order"), _flag("zoom_posterior")
BELIEF = _new("belief_x"), _new("belief_y")

# None of these depends on the data, so a data set that is new starts with them as they stand.
CARRIED_ALONG = (
    *OF_THE_COURSE,
    *("sampling", "violation", "scenario", "samples", "sample_preset", "sample_rows"),
    *("sample_sigma", "sample_bins", "sample_seed", "sample_level"),
    *("compare", "basis_view", "shrink_view", "bayes_view", "logistic_view", "check_view"),
)


def outdated_by(changed: Setting[Any], made: Choices) -> list[str]:
    outdated = changed.outdates.split()
    if changed.name in ("target", "log_target"):  # a lasso's λ has the target's units
        outdated += ["lambda"] * (made.get("penalty") == ["lasso"])
        outdated += ["strength"] * (made.get("shrink", made.get("penalty")) == ["lasso"])
    return outdated
