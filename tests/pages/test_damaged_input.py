"""No link, workspace or lesson gives a traceback, on its own page or on any after it."""

import io
import json
import zipfile

import pytest

from pages._ui.state.settings import SETTINGS
from tests.support.pages import data_set, open_page, rerun, words
from tests.support.server import ROOT

PAGES = sorted(path.stem for path in (ROOT / "pages").glob("*.py"))
DEEP, LONG, HALF = "[" * 5_000 + "]" * 5_000, "9" * 5_000, '"\\ud800"'
VALUES = ["1e400", "nan", "-1", "9" * 400, LONG, HALF, DEEP, "null", "{}", "[[]]", "1e-400"]
# Where each value can stand within a setting that is JSON, or a list of numbers.
PLACES = {
    "edits": ['{"excluded_rows":[%s]}', '{"cells":[[%s,"Age","1"]]}', '{"cells":[[0,"Age",%s]]}'],
    "reading": ['{"header_row":%s}', '{"is_data":[[%s,true]]}', '{"missing":[["Age",[%s]]]}'],
    "step": ['["cut","Age","c",%s]', '["cut","Age","c",2,[%s]]', '["add",[["Age",%s]]]'],
    "kept": ["[%s,{}]", '["a",{"degree":[%s]}]', '["a",{},["Age",%s]]'],
    "interactions": ['["Age",%s]'],
    "theta": ['[%s,[1,2,3],["a"]]', '[1,[%s,2,3],["a"]]'],
    "slip": ["[%s,{},{}]", '["a",{},{"degree":%s}]'],
    "form.Age": ["polynomial:%s", "fourier:2:%s:0"],
    "start": ["1,%s,1"],
    "rates": ["0.1,%s"],
    "play_points": ["1,%s,2,3", "%s"],
}
# One of these that is damaged holds up the model, and so would hide the rest.
BEFORE_THE_MODEL = ("step", "test_rule", "sim_mean", "lesson")


@pytest.mark.parametrize("value", VALUES, ids=lambda value: value[:8])
def test_every_setting_at_once(value):
    names = [name.replace("NAME", "Age") for name in SETTINGS if name not in BEFORE_THE_MODEL]
    app = open_page(example="loans")
    for page in PAGES:
        app.session_state["choices"].update({name: [value] for name in names})
        assert rerun(app.switch_page(f"pages/{page}.py")).header[0].value.lower() == page


@pytest.mark.parametrize("name", PLACES)
def test_a_value_within_a_setting(name):
    page = {"kept": "compare", "theta": "predict", "play_points": "playground"}.get(name, "descent")
    app = open_page(page, example="loans", race="rates")
    for text in (place % value for place in PLACES[name] for value in VALUES):
        app.session_state["choices"][name] = [text]
        assert rerun(app).header[0].value.lower() == page


def workspace(choices):
    text = '{"format":"slopewise workspace","version":2,"upload":"a.csv","choices":%s}'
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("workspace.json", text % choices)
        archive.writestr("data", "x,y\n1,2\n2,5\n3,5\n")
    return "a.slopewise", buffer.getvalue()


def lesson(line, link="/fit?example=nile"):
    text = f'title = "T"\n{line}\n[[steps]]\nlink = "{link}"\nask = "?"\nanswer = "!"\n'
    return "a.toml", text.encode()


@pytest.mark.parametrize("value", ["1e400", LONG, HALF, DEEP], ids=lambda value: value[:8])
def test_a_damaged_file_is_refused_and_the_work_stays(value):
    app = open_page("fit", example="loans")
    record = '{"settled":"{}","kinds":{},"set_aside":[%s],"target":%s}'
    for name, content in [
        workspace(f'{{"a":[{value}]}}'),
        workspace(json.dumps({"as_read": [record % (value, value)]})),
        workspace(json.dumps({"shelf.sheet a": [value]})),
        workspace(json.dumps({"edits": [f'{{"excluded_rows":[{value}]}}']})),
        lesson(f"summary = {value}"),
        lesson(f"version = {value}"),
        lesson(f"data = {{name = 'a', base64 = {value}}}"),
    ]:
        rerun(app.sidebar.file_uploader[0].set_value((name, content, "text/plain")))
        assert f"{name} was not opened" in words(app)
        assert data_set(app) == "Loans"
