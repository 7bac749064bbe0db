"""Choosing, uploading or making up the data."""

from contextlib import suppress

import streamlit as st

from core import InputError
from core.export import is_workspace, open_workspace
from core.steps import Simulated
from core.tables import Synthetic, examples

from ...internals import release_upload
from ...kit import show, widgets
from ...state import (
    Choices,
    File,
    Source,
    Workbench,
    choices,
    homework,
    menu,
    preparation,
    settings,
    sources,
)
from ...state.budget import ServerFull, admit
from ..lessons.bar import follow_lesson, open_lesson_file
from ..lessons.files import is_lesson

REFUSED = "refused file"  # kept so that the Data page can offer other ways to read it
_JUST_OPENED = "workspace that was just opened"


def choose_data() -> Source | None:
    """Draw the data's menu and return its table, or None while it awaits its file."""
    _take_upload()
    titles, key, data_set = menu.titles(), menu.work().in_use, menu.in_use()
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False, gap="xsmall"):
        st.selectbox(
            "Data set",
            list(titles),
            list(titles).index(key),
            format_func=titles.__getitem__,
            **widgets.bound("data set", key, menu.switch_to, titles),
        )
        if menu.can_remove(key):
            _offer_removal(key, data_set.title)
    st.file_uploader(
        "Upload a CSV, a workbook, an SPSS, Stata, SAS or R file, or saved work",
        key=_uploader_key(),
        label_visibility="collapsed",
    )
    if data_set.digest:
        return sources.current_source(None) if data_set.digest in menu.work().files else None
    return sources.current_source(_recipe() if data_set.name == "synthetic" else None)


def offer(file: File, start: Choices | None = None) -> bool:
    """Use this file, or say why not and keep the data as it was."""
    try:
        sources.add_upload(file, start)
    except InputError as error:
        if not isinstance(error, ServerFull):
            st.session_state[REFUSED] = file, str(error)
        choices.warn(f"{file.name} was not loaded. {error} The previous data is still in use.")
        return False
    st.session_state.pop(REFUSED, None)
    return True


def mention_what_has_changed(bench: Workbench) -> None:
    """Say what differs in a workspace from an earlier version that was just opened."""
    name, version, notes = st.session_state.pop(_JUST_OPENED, ("", 0, ()))
    with suppress(InputError):
        if version == 2 and bench.fit.inference.spread:
            notes += ("Its intervals now follow the spread more closely, and may have changed.",)
    if notes:
        choices.warn(choices.Notice(" ".join([f"{name} is from an earlier Slopewise.", *notes])))


def _offer_removal(key: str, title: str) -> None:
    with st.popover("Remove", icon=":material/delete:", type="tertiary", key=f"removal_{key}"):
        show.sentence(f"Remove {title} from this tab and the server, with your work on it?")
        st.button("Remove it", f"remove {key}", type="primary", on_click=menu.remove, args=(key,))


def _uploader_key() -> str:
    return widgets.key_for("uploader", None)


def _take_upload() -> None:
    """Copy the file out and start a fresh uploader: a page switch would empty it anyway."""
    if uploaded := st.session_state.get(_uploader_key()):
        file = File(uploaded.name, uploaded.getvalue())
        release_upload(uploaded.file_id)
        if is_workspace(file.name, file.content):
            _reopen(file)
        elif is_lesson(file.name, file.content):
            open_lesson_file(file)
        elif file.name.lower().endswith(homework.SUFFIX):
            homework.open_file(file)
        else:
            offer(file)
        widgets.now_holds(_uploader_key(), uploaded.file_id)
        follow_lesson()


def _reopen(file: File) -> None:
    try:
        saved = open_workspace(file.content)
        if saved.content is not None:
            sources.add_upload(File(saved.name, saved.content), saved.choices)
        elif saved.name in examples():
            menu.open_example(saved.name, saved.choices)
        else:
            raise InputError(f"It needs the example {saved.name}, which is not here.")
        st.session_state[_JUST_OPENED] = file.name, saved.version, saved.notes
        if saved.test is not None:
            preparation.keep_test_file(admit(File("the workspace’s test rows", saved.test)))
    except InputError as error:
        choices.warn(f"{file.name} was not opened. {error} Your work is as it was.")


def _recipe() -> Synthetic | Simulated:
    if simulated := sources.chosen_simulation():
        try:
            sources.synthetic(simulated)
            return _from_formulas(simulated)
        except InputError as error:
            choices.warn(f"These formulas give no data, so they are left out. {error}")
            _forget_formulas()
    return _straight_line()


def _from_formulas(recipe: Simulated) -> Simulated:
    with st.popover("Choose the truth", width="stretch"):
        widgets.number("Rows", settings.SIZE, step=10)
        widgets.seed(settings.DATA_SEED)
        st.caption("Its formulas are on the Data page, under Simulate.")
        st.button("Go back to a straight line", on_click=_forget_formulas)
    return recipe


def _forget_formulas() -> None:
    for setting in (settings.SIM_X, settings.SIM_MEAN, settings.SIM_NOISE, settings.SIM_BINARY):
        choices.put(setting, None)


def _straight_line() -> Synthetic:
    usual = Synthetic()
    with st.popover("Choose the truth", width="stretch"):
        typed = widgets.text_input(
            "True coefficients, intercept first",
            settings.TRUTH,
            help="Each number after the first adds a feature.",
        )
        size = widgets.number("Rows", settings.SIZE, step=10)
        noise = widgets.number("Noise (σ)", settings.NOISE, step=0.5)
        seed = widgets.seed(settings.DATA_SEED)
    try:
        numbers = typed.replace("−", "-").replace(",", " ").replace(";", " ").split()
        return Synthetic(tuple(map(float, numbers)), size, noise, seed)
    except ValueError as error:
        cause = error if isinstance(error, InputError) else "Type numbers, such as 4, 3, -0.5."
        choices.warn(f"The true coefficients cannot be {typed[:80]}. {cause}")
        return Synthetic(usual.coefficients, size, noise, seed)
