"""Stop Streamlit from asking an outside service for this machine's public address.

It would do so to print that address when headless on 0.0.0.0, and to judge a WebSocket that
another site opens. With no answer it prints none, and refuses the socket as it would anyway.
"""

from streamlit import net_util


def stay_offline() -> None:
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
