"""Keep the address and the choices in step, so that a link or a reload restores the view."""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core.tables.examples import examples
from core.wording import listing

from . import choices, sources

_OPENED = "address was read"


def read() -> None:
    """Adopt the address when the session opens, or when Back or Forward has changed it."""
    address = _address()
    is_new_session = _OPENED not in st.session_state
    st.session_state[_OPENED] = True
    went_back = getattr(get_script_run_ctx(), "is_history_navigation", False)
    if not address or not (is_new_session or went_back):
        return
    name = (address.get("example") or [next(iter(examples()))])[-1]
    if "upload" in address:
        if is_new_session:
            choices.replace_all({key: address[key] for key in address if key != "upload"})
            choices.warn(
                "Links and reloads do not carry uploads, so this is an example. Upload your file "
                "again, or the workspace that you saved."
            )
    elif name in examples():
        sources.switch_to("example", name)
        choices.replace_all(address | {"example": [name]})
    else:
        choices.warn(
            f"There is no example called {name[:80]}. Try {listing(examples(), 'or', 12)}."
        )


def write() -> None:
    wanted = _wanted()
    if wanted != _address():
        st.query_params.from_dict({name: values or [""] for name, values in wanted.items()})


def _address() -> choices.Choices:
    """`features=` with nothing after it is an empty list."""
    return {name: list(filter(None, st.query_params.get_all(name))) for name in st.query_params}


def _wanted() -> choices.Choices:
    kind, name = sources.selected()
    if kind == "upload":  # not even its column names go into the browser's history
        return {"upload": ["private"], **sources.portable_choices()}
    return {"example": [name], **choices.current()}
