"""The programs in the manual run as they are written, and its links lead somewhere."""

import re

import pytest

from tests.support.data import as_csv, mixed_frame
from tests.support.server import ROOT

PROGRAMS = {
    f"{path.name} {at}": program
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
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


def anchors_of(path):
    headings = re.findall(r"(?m)^#+ (.*)", re.sub(r"\]\(.*?\)", "", path.read_text("utf-8")))
    return {re.sub(r"[^\w\- ]|²", "", each.lower()).replace(" ", "-") for each in headings}


def test_every_link_leads_to_a_file_and_a_heading_and_the_index_has_every_page():
    manual, broken = sorted((ROOT / "docs").rglob("*.md")), []
    for path in [*ROOT.glob("*.md"), *manual]:
        prose = re.sub("(?s)```.*?```", "", path.read_text("utf-8"))
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = path.parent / name if name else path
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{path.name}: {name}#{anchor}")
    assert broken == []
    index = (ROOT / "docs/README.md").read_text("utf-8")
    names = (each.relative_to(ROOT / "docs").as_posix() for each in manual)
    assert [name for name in names if f"({name}" not in index] == ["README.md"]
