"""What would help this model: each change with its before and after, ready to apply."""

import streamlit as st

from core import diagnostics
from core.design import form_code
from core.diagnostics import Cure
from core.explain import box_cox_sentence, cure_effects, cure_title
from core.models import Fit
from core.wording import listing

from ...kit import markdown, show
from ...kit.figures import Figure
from ...state import Workbench, choices, derived, settings
from . import figures
from .marked import exclude
from .panels import checks_of
from .plots import misses_of

_cures_of = derived(doing="Trying cures")(diagnostics.find_cures)


def offer_cures(bench: Workbench) -> None:
    fit = bench.fit
    if not fit.inference.is_plain or fit.design.is_exact:
        return
    failed = {each.check.topic for each in checks_of(fit)[0] if each.check.status == "fails"}
    cures = _cures_of(fit)
    if not (failed or cures.found):
        return
    st.subheader("What helps", anchor=False)
    if cures.found:
        _cards(bench, cures)
    elif fit.design.spec.curve:
        show.sentence(
            "No weighting that was tried does much for this curve. If the misses bend, type "
            "another formula under Model options, and keep both to compare them."
        )
    else:
        changes = ["log", "power"] if fit.family.takes_transformed_target else []
        changes += ["curve", "weighting"] if fit.family.estimates_scale else ["curve"]
        show.sentence(f"No {listing(changes, 'or')} that was tried does much for this model.")
    if said := box_cox_sentence(cures):
        show.caption(said)
    _other_ways(bench, cures, failed)


def _cards(bench: Workbench, cures: diagnostics.Cures) -> None:
    shown = [cures.before, *cures.found]
    for place, cure in zip(st.columns(max(len(shown), 3), gap="xsmall"), shown, strict=False):
        title, effects = cure_title(cure), cure_effects(cures, cure)
        with place, st.container(border=True, height="stretch", key=f"captioned_cure_{cure.kind}"):
            st.markdown(f"**{markdown(title)}**")
            show.chart(_thumbnail(cure.fit), f"cure {cure.kind}")
            st.caption("  \n".join(map(markdown, effects)))
            if cure is not cures.before:
                st.space("stretch")
                arguments = bench, cure, title, effects
                st.button("Use this", f"apply {cure.kind}", on_click=_apply, args=arguments)
    said = ["Pictures have the residuals against the fitted values. Figures are sizes of faults."]
    if any(cure.kind == "noise" for cure in cures.found):
        said.append("A lower AIC is a better fit, on the same footing for both models.")
    tried = cures.before.fit.design.n_cases
    if tried < bench.fit.design.n_cases:
        said.append(f"The changes are tried on a sample of {tried:,} rows.")
    if any(cure.kind == "without rows" for cure in cures.found):
        said.append("Leave a row out only if it is wrong or does not belong, and say so.")
    show.caption(" ".join(said))


def _other_ways(bench: Workbench, cures: diagnostics.Cures, failed: set[str]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        power = cures.box_cox
        if power and power not in cures.found:
            title = cure_title(power)
            arguments = bench, power, title, cure_effects(cures, power)
            st.button(markdown(f"{title} anyway"), on_click=_apply, args=arguments)
        if (
            failed & {diagnostics.VARIANCE, diagnostics.SPREAD, diagnostics.INDEPENDENCE}
            and bench.errors.kind != "auto"
        ):
            st.button("Use automatic errors", on_click=choices.put, args=(settings.ERRORS, "auto"))
        if failed & {diagnostics.CURVATURE, diagnostics.CALIBRATION} and not bench.spec.curve:
            st.page_link("pages/basis.py", label="Try other curves, on Basis")
        can_test = failed and bench.spec.family.is_least_squares
        if can_test and st.button("Test the intervals, on Sampling"):
            choices.put(settings.SAMPLING, "own")
            st.switch_page("pages/sampling.py")


@derived()
def _thumbnail(fit: Fit) -> Figure:
    misses = misses_of(fit, 0)
    return figures.thumbnail(misses.beside(diagnostics.fitted_values(fit)), misses.values)


def _apply(bench: Workbench, cure: Cure, title: str, effects: list[str]) -> None:
    old, new = bench.spec, cure.fit.design.spec
    if len(cure.rows):
        exclude(bench, cure.rows)
    if new.family != old.family:
        choices.put(settings.FAMILY, new.family.name)
    if new.target_power != old.target_power:
        # The log has a setting of its own, which overrules any power.
        choices.put(settings.LOG_TARGET, new.response.is_logged or None)
        choices.put(settings.TARGET_POWER, None if new.target_power in (0, 1) else new.target_power)
    if new.weights != old.weights:
        choices.put(settings.WEIGHTS, new.weights)
        choices.put(settings.WEIGHT_POWER, new.weight_power)
    for term in set(new.terms) - set(old.terms):
        choices.put(settings.FORM.of(term.column), form_code(term.form))
    choices.name_action(f"“{title}”")
    choices.warn(choices.Notice(f"Done: {title}. {'; '.join(effects)}"))
