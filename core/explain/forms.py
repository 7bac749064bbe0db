"""The advice on a feature's form, in sentences."""

import numpy as np

from ..design import Basis, Polynomial
from ..diagnostics import Advice, FormScore, FormSweep, Judge, size_of, size_title, width
from ..wording import compact, counted, listing
from .validation import held_out_notes


def size_name(form: Basis) -> str:
    """Return a form's size in words, such as `degree 3` or `5 functions`."""
    title, size = size_title(form).lower(), size_of(form)
    return f"degree {size}" if title == "degree" else counted(size, title.removesuffix("s"))


def form_name(form: Basis) -> str:
    """Return a form in words, such as `straight line` or `cubic spline with 5 functions`."""
    if form == Basis():
        return "straight line"
    if isinstance(form, Polynomial):
        return size_name(form)
    title = form.title if form.name in ("gaussian", "fourier") else form.title.lower()
    return f"{title} with {size_name(form)}" if form.flexibility else title


def with_std_error(score: FormScore) -> str:
    return f"{compact(score.validation, 4)} ± {compact(score.std_error, 2)}"


def advice_sentence(advice: Advice, method: str, *, is_one_basis: bool = False) -> str:
    """Return the advice in words. If one basis was tried, its forms go by their size alone."""

    def name(score: FormScore) -> str:
        if score is advice.current:
            return f"your model ({form_name(score.form)})"
        if is_one_basis:
            return size_name(score.form)
        named = form_name(score.form)
        return named if isinstance(score.form, Polynomial) else f"the {named}"

    lowest, simplest = advice.lowest, advice.simplest
    current, choice = advice.current, advice.choice
    said = [
        f"By {method}, the error on unseen rows is least for {name(lowest)}: "
        f"{with_std_error(lowest)}."
    ]
    if choice is not lowest:
        is_simplest = width(choice.form) == width(simplest.form)
        said.append(
            f"{'The simplest within' if is_simplest else 'Also within'} one standard error of that "
            f"is {name(choice)}, at {compact(choice.validation, 4)}."
        )
    if advice.keeps_current:
        said.append("Keep it.")
        if simplest is not choice:
            said.append(
                f"With fewer terms, {name(simplest)} comes within one standard error, at "
                f"{compact(simplest.validation, 4)}."
            )
    elif current:
        scored = compact(current.validation, 4) if current.is_judged else "no error to compare"
        said.append(f"Your model ({form_name(current.form)}) has {scored}.")
    return " ".join(said)


def size_sentence(advice: Advice, shown: FormScore) -> str:
    """Return a sentence on the size on show, or nothing if the advice has covered it."""
    told = (advice.lowest, advice.choice, advice.current)
    if any(each and each.form == shown.form for each in told):
        return ""
    if not shown.is_judged:
        return f"At {size_name(shown.form)} there is no error to compare."
    fault = ""
    if shown.validation > advice.ceiling:
        fault = ": clearly worse"
        if advice.lowest.form.name == shown.form.name:
            is_larger = width(shown.form) > width(advice.lowest.form)
            fault = ": the extra freedom only fits noise" if is_larger else ": too stiff"
    return f"At {size_name(shown.form)}, on show, it is {compact(shown.validation, 4)}{fault}."


def judge_notes(judge: Judge) -> list[str]:
    return held_out_notes(judge.line) if judge.line else []


def sweep_notes(judge: Judge, found: FormSweep) -> list[str]:
    notes = judge_notes(judge)
    fitted = [each for each in found.scores if not (np.isnan(each.training) or each.refusal)]
    if gaps := [size_of(each.form) for each in fitted if np.isnan(each.validation)]:
        separated = ", or are perfectly separated" if judge.design.family.has_classes else ""
        notes.append(
            f"There is no validation error at {listing(gaps)}: some fold’s training rows are too "
            f"few to determine the fit{separated}."
        )
    return notes + [
        f"{size_title(each.form)} {size_of(each.form)} and above are left out. {each.refusal}"
        for each in found.scores
        if each.refusal
    ]
