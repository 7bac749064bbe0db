"""Pages run through Streamlit's AppTest."""

import base64
import html
import json
import re

import numpy as np
from streamlit.testing.v1 import AppTest

from tests.support.server import ROOT


def open_page(page="data", upload=None, **address):
    """Run a page as a link would open it; `upload` is the bytes of a file to upload first."""
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    if upload is not None:
        app.run()
        app.sidebar.file_uploader[0].set_value(("mine.csv", upload, "text/csv")).run()
        app.session_state["choices"] |= _as_lists(address)
    else:
        app.query_params.update(_as_lists(address))
    return rerun(app.switch_page(f"pages/{page}.py"))


def rerun(app_or_widget):
    app = app_or_widget.run()
    assert not app.exception, app.exception[0].stack_trace
    return app


def widget(app, kind, label):
    return next(each for each in getattr(app, kind) if plain(each.label) == label)


def data_set(app):
    menu = widget(app, "selectbox", "Data set")
    return menu.options[menu.index]


def pick_data_set(app, title):
    menu = widget(app, "selectbox", "Data set")
    keys = app.session_state["work"].data_sets
    return rerun(menu.set_value(next(key for key in keys if menu.format_func(key) == title)))


def metrics(app):
    return {plain(metric.label): plain(metric.value) for metric in app.metric}


def words(app):
    """Everything that the page says in sentences, alerts and small tables."""
    kinds = (app.markdown, app.caption, app.info, app.success, app.warning, app.error)
    said = [plain(element.value) for kind in kinds for element in kind]
    tables = [
        re.sub("(?s)<style>.*</style>|<[^>]+>", " ", element.proto.body)
        for element in app.get("html")
    ]
    return " ".join(" ".join([*said, *map(html.unescape, tables)]).split())


def traces(app, chart=0):
    """The traces of a chart, with plotly's packed arrays unpacked."""

    def unpack(item):
        return (
            np.frombuffer(base64.b64decode(item["bdata"]), item["dtype"])
            if "bdata" in item
            else item
        )

    return json.loads(app.get("plotly_chart")[chart].proto.spec, object_hook=unpack)["data"]


def plain(markdown):
    return re.sub(r"\\([^\w\s]|_)", r"\1", markdown).replace("\u2060", "")


def _as_lists(address):
    return {
        name: [str(item) for item in (value if isinstance(value, list) else [value])]
        for name, value in address.items()
    }
