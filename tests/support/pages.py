"""Pages run through Streamlit's AppTest."""

import base64
import html
import json
import re
from collections import defaultdict
from functools import cache

import numpy as np
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest, app_test, local_script_runner

from tests.support.server import ROOT

SIDEBAR_DOORS = ("model_options",)
PAGE_DOORS = ("descent_settings", "descent_numbers", "player_door")
# Each AppTest would search every installed package for components, which takes longer than a page.
_NO_COMPONENTS = BidiComponentManager()


def _wait_for_the_run(runner, timeout):
    runner._script_thread.join(timeout)
    if not runner.script_stopped():
        _poll(runner, 0)  # stops the run, and raises


# AppTest would interrupt a run every millisecond to ask if it has ended, and would build a mock of
# the whole server and compile the scripts afresh for each run.
_poll = local_script_runner.require_widgets_deltas
local_script_runner.require_widgets_deltas = _wait_for_the_run
app_test.MagicMock = cache(app_test.MagicMock)
app_test.ScriptCache = local_script_runner.ScriptCache = cache(app_test.ScriptCache)


def open_page(page="data", upload=None, **address):
    """Run a page as a link would open it; `upload` is the bytes of a file to upload first."""
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    app._bidi_component_manager = _NO_COMPONENTS
    if upload is not None:
        app.switch_page("pages/lessons.py").run()  # the page that has least to work out
        app.sidebar.file_uploader[0].set_value(("mine.csv", upload, "text/csv")).run()
        app.session_state["choices"] |= _as_lists(address)
    else:
        app.query_params.update(_as_lists(address))
    for door in (*SIDEBAR_DOORS, *PAGE_DOORS):
        app.session_state[door] = True
    return rerun(app.switch_page(f"pages/{page}.py"))


def shut_sidebar_doors(app):
    """For a test of many runs: their inputs were drawn in the first, and are a third of each."""
    for door in SIDEBAR_DOORS:
        app.session_state[door] = False
    return app


def each_view(page, views, **model):
    """Open a page once, and give it under each of these sets of choices in turn."""
    first, *rest = views
    app = open_page(page, **model, **first)
    yield app
    chosen = app.session_state["choices"]
    shared = {name: texts for name, texts in chosen.items() if name not in first}
    for view in rest:
        app.session_state["choices"] = shared | _as_lists(view)
        yield rerun(shut_sidebar_doors(app))


def rerun(app_or_widget):
    app = app_or_widget.run()
    assert not app.exception, (app.exception[0].message, app.exception[0].stack_trace)
    return app


def widget(app, kind, label):
    """The first with this label, or with this before the colon in its label."""
    if not _labelled(app, kind, label):  # a run that is cut short shuts the sidebar's door
        for door in SIDEBAR_DOORS:
            app.session_state[door] = True
        rerun(app)
    return _labelled(app, kind, label)[0]


def _labelled(app, kind, label):
    found = [(plain(each.label), each) for each in getattr(app, kind)]
    exact = [each for whole, each in found if whole == label]
    return exact or [each for whole, each in found if whole.startswith(f"{label}: ")]


def chips(app):
    """The sidebar's chips, by their words."""
    found = (each for each in app.sidebar.button if each.key.startswith("chip "))
    return {plain(each.label).removeprefix("*Remove* "): each for each in found}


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
    kinds = ("markdown", "caption", "info", "success", "warning", "error")
    said = [plain(element.value) for kind in kinds for element in _elements(app)[kind]]
    marked_up = [element.proto.body for element in _elements(app)["html"]]
    marked_up += [part["content"] for part in components(app, "words")]
    said += [html.unescape(re.sub("(?s)<style>.*</style>|<[^>]+>", " ", m)) for m in marked_up]
    said += [f"{p['verdict']['title']} {p['verdict']['text']}" for p in components(app, "player")]
    return " ".join(" ".join(said).split())


def components(app, *names):
    """The data of each such component, with plotly's packed arrays unpacked."""

    def unpack(item):
        if "bdata" not in item:
            return item
        values = np.frombuffer(base64.b64decode(item["bdata"]), item["dtype"])
        return values.reshape(json.loads(f"[{item.get('shape', -1)}]"))

    def refuse(constant):
        raise AssertionError(f"{constant} is no JSON, and would break the page")

    return [
        json.loads(each.proto.bytes, object_hook=unpack, parse_constant=refuse)
        for each in _elements(app)["bidi_component"]
        if each.proto.component_name.removeprefix("slopewise_") in names
    ]


def charts(app):
    return [part["content"] for part in components(app, "figure", "morph")]


def traces(app, chart=0):
    return charts(app)[chart]["data"]


def slide(app, label, value):
    """Let go of a live slider at one of its stops."""
    (dial,) = (each for each in components(app, "dial") if each["label"] == label)
    (text,) = (stop for stop, _ in dial["stops"] if float(stop) == value)
    app.session_state["choices"][dial["name"]] = [text]
    return rerun(app)


def plain(markdown):
    return re.sub(r"\\([^\w\s]|_)", r"\1", markdown).replace("\u2060", "")


def _elements(app):
    """The last run's elements by kind. AppTest would walk the whole page again for each kind."""
    tree = app._tree
    if "by_kind" not in vars(tree):
        tree.by_kind = defaultdict(list)
        for element in tree:
            tree.by_kind[element.type].append(element)
    return tree.by_kind


def _as_lists(address):
    return {
        name: [str(item) for item in (value if isinstance(value, list) else [value])]
        for name, value in address.items()
    }
