"""Follow me: the teacher's view travels as a lesson of one step, and opens beside other work."""

import streamlit as st

from core import InputError
from core.classroom import Room, SentView
from core.wording import counted, listing

from ...kit import show
from ...rooms import HALL
from ...state import NOT_CHOICES, File, Workbench, choices, menu, sources
from .builder import Draft, view_on_show
from .files import read_lesson
from .writing import carried_tables, lesson_file

MOST_BYTES = 3_000_000


def offer_to_send(room: Room, page: str, bench: Workbench) -> None:
    """Offer to send the view on show, and say first what the class would get of an upload."""
    try:
        draft = Draft(page.title(), views=[view_on_show(page, "", bench)])
        said = [
            f"They get {counted(len(table.frame), 'row')} of your data, with "
            f"{listing(table.frame, most=20)}."
            for table, _ in carried_tables(draft).values()
        ]
        show.sentence(
            " ".join(
                [
                    "Each phone gets a link that opens this view, beside any work of their own.",
                    *said,
                ]
            )
        )
        if st.button("Send it to everyone", type="primary"):
            if len(content := lesson_file(draft)) > MOST_BYTES:
                raise InputError(f"A view that is sent holds at most {MOST_BYTES // 10**6} MB.")
            room.send(SentView(draft.title, content.decode()))
            show.sentence("Sent.")
    except InputError as error:
        show.warning(str(error))
    if room.view:
        st.button("Withdraw the link", on_click=room.send, args=(None,))


def open_any_sent_view() -> None:
    """If the address has a view's ticket, open that view as a data set of its own."""
    if not (ticket := st.query_params.get("follow")):
        return
    st.query_params.clear()
    try:
        if (view := HALL.view_for(ticket)) is None:
            raise InputError("The teacher has withdrawn that view, or sent a newer one.")
        scene = read_lesson(view.lesson.encode()).scenes[0]
        made = {name: texts for name, texts in scene.choices.items() if name not in NOT_CHOICES}
        if isinstance(scene.data, File):
            sources.add_upload(scene.data, made)
        else:
            menu.open_example(scene.data, made)
    except InputError as error:
        choices.warn(str(error))
    else:
        st.switch_page(f"pages/{scene.page}.py")
