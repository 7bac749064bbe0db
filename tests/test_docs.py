"""The programs in the manual run as they are written."""

import re

import pytest

from tests.support.data import as_csv, mixed_frame
from tests.support.server import ROOT

PROGRAMS = {
    f"{path.name} {at}": program
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    for at, program in enumerate(re.findall(r"(?s)```python\n(.*?)```", path.read_text("utf-8")))
}


def test_the_manual_has_programs():
    assert {"README.md 0", "python-api.md 0"} <= PROGRAMS.keys()


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_runs_and_makes_something_of_ours(name, tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(ROOT / "data")
    (tmp_path / "sales.csv").write_bytes(as_csv(mixed_frame().round()))
    monkeypatch.chdir(tmp_path)
    exec(PROGRAMS[name], made := {})
    assert any(type(each).__module__.startswith("core.") for each in made.values())
