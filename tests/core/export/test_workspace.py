import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import InputError
from core.export.as_read import RECORD
from core.export.workspace import Workspace, is_workspace, open_workspace, save_workspace

SAVED = Workspace("mine.csv", b"x,y\n1,2\n2,5\n" * 20, {"degree": ["2"], "features": []})


def zipped(manifest):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("workspace.json", json.dumps(manifest))
    return buffer.getvalue()


# Any name but the record of how the table was read, which is the format's own.
NAMES = st.text().filter(lambda name: RECORD not in name)


@given(st.text(), st.none() | st.binary(), st.dictionaries(NAMES, st.lists(st.text())))
def test_what_is_saved_opens_whole(name, content, choices):
    saved = save_workspace(Workspace(name, content, choices))
    assert is_workspace("renamed.zip", saved)
    assert open_workspace(saved) == Workspace(name, content, choices)


def test_damage_anywhere_is_refused_or_harmless():
    whole = save_workspace(SAVED)
    for at in range(len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :]):
            try:
                assert open_workspace(damaged) == SAVED
            except InputError as error:
                assert "workspace" in str(error)


@pytest.mark.parametrize(
    ("manifest", "said"),
    [
        ([], "damaged"),
        ({"version": 6}, "newer Slopewise"),
        ({"format": "slopewise workspace", "version": 1, "upload": "a", "choices": {}}, "damaged"),
        (
            {"format": "slopewise workspace", "version": 1, "example": "a", "choices": {"a": 1}},
            "damaged",
        ),
    ],
)
def test_a_wrong_manifest_is_refused(manifest, said):
    with pytest.raises(InputError, match=said):
        open_workspace(zipped(manifest))


def test_data_past_the_limit_is_refused_before_it_is_unpacked(monkeypatch):
    monkeypatch.setattr("core.export.workspace.MAX_FILE_BYTES", 100)
    with pytest.raises(InputError, match="over the limit"):
        open_workspace(save_workspace(SAVED))
