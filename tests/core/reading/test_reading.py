"""Bad input, limits, workbooks, progress and digests."""

import gzip
import io
import json
import threading
import zipfile
from dataclasses import asdict
from datetime import datetime

import openpyxl
import pandas as pd
import pytest

from core import InputError, ReadOptions, read_table
from core.limits import MAX_COLUMNS, MAX_FILE_BYTES
from core.reading.workbook import sheets as workbooks
from core.tables.table import table_from_frame

DATA = [["x", "y"], [1.234, 2], [2.345, 5], [3.456, 4], [4.567, 9]]


def saved(book):
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, parts in members.items():
            with archive.open(name, "w") as member:
                member.writelines(parts)
    return buffer.getvalue()


@pytest.fixture
def never_opened(monkeypatch):
    monkeypatch.setattr(workbooks, "CalamineWorkbook", None)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf", "empty"),
        (b" \n,,\n", "empty"),
        (bytes(range(256)), "binary"),
        (gzip.compress(b"x,y\n1,2\n3,4", mtime=0), "archive.* Unpack it"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "has a password"),
        (zipped({"content.xml": [], "META-INF/manifest.xml": [b"encryption-data"]}), "password"),
        (b"%PDF-1.7\n1 0 obj", "PDF"),
        (b'[{"x": 1, "y": 2},\n{"x": 3, "y": 4}]', "JSON"),
        (b"<html><table><tr><td>1", "web page"),
        (zipped({"data.csv": [b"x,y"]}), "zip archive of data.csv. Unpack it"),
        (saved(xlsx(Data=DATA))[:900], "damaged"),
        (saved(xlsx(Data=[])), "empty"),
        (b"name,town\nAnn,Rome\nBob,Oslo", "No column holds numbers"),
        (b"x,y\n", "too few rows: 0 rows"),
        (b"x,y\n1,2", "too few rows: 1 row"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_with_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read_table(content)


def test_bad_paths_and_options_are_refused(tmp_path):
    with pytest.raises(InputError, match="cannot be opened"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="decimal mark cannot be"):
        ReadOptions(decimal=";")
    with pytest.raises(InputError, match="Line 9 is empty or past the end"):
        read_table(b"x,y\n1,2\n3,4", ReadOptions(header_row=9))
    with pytest.raises(InputError, match="Choose another encoding"):
        read_table("é,y\n1,2\n3,4".encode("cp1252"), ReadOptions(encoding="utf-8"))


def test_a_file_over_the_limit_is_refused(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="200 MB"):
        read_table(tmp_path / "big.csv")


def test_the_column_limit_is_exact():
    def wide(columns):
        return (",".join(["1"] * columns) + "\n").encode() * 3

    assert read_table(wide(MAX_COLUMNS)).frame.shape == (3, MAX_COLUMNS)
    with pytest.raises(InputError, match="2,000 columns"):
        read_table(wide(MAX_COLUMNS + 1))


def test_one_wide_line_cannot_pad_a_long_file():
    with pytest.raises(InputError, match="100,000,000 cells"):
        read_table(b"1," * 1999 + b"1\n" + b"1,2\n" * 60_000)


def test_a_workbook_is_measured_unpacked(never_opened):
    content = zipped({"xl/workbook.xml": [bytes(1_000_000)] * 201})
    with pytest.raises(InputError, match="unpacks to 201 MB"):
        read_table(content)


def test_far_off_formatting_is_no_obstacle():
    book = xlsx(Data=DATA)
    book["Data"]["XFD1048576"].number_format = "0.00"
    assert read_table(saved(book)).frame.values.tolist() == DATA[1:]


def test_a_cover_sheet_is_passed_over_and_any_sheet_can_be_chosen():
    cover = [["Item", "Value"], ["Version", 2], ["Year", 2024]]
    content = saved(xlsx(Empty=[], Cover=cover, Data=DATA))
    table = read_table(content)
    assert (table.sheets, table.settled.sheet) == (("Empty", "Cover", "Data"), "Data")
    assert table.frame.values.tolist() == DATA[1:]
    assert read_table(content, ReadOptions(sheet="Cover")).frame["Value"].tolist() == [2, 2024]
    with pytest.raises(InputError, match="no sheet called Other"):
        read_table(content, ReadOptions(sheet="Other"))


def test_stored_values_are_not_reinterpreted():
    noon = datetime(2024, 2, 1, 12, 30)
    rows = [["x", "typed", "when", "ok"], [1.234, "1,5", noon, True], [2.5, "#DIV/0!", noon, False]]
    for decimal in (None, ","):
        frame = read_table(saved(xlsx(Data=rows)), ReadOptions(decimal=decimal)).frame
        assert frame.iloc[0].tolist() == [1.234, 1.5, noon, "TRUE"]
        assert frame["typed"].isna().tolist() == [False, True]


def test_a_merged_label_belongs_to_each_of_its_rows():
    book = xlsx(Data=[["group", "y"], ["a", 1], [None, 2], ["b", 5], [None, 4]])
    book["Data"].merge_cells("A2:A3")
    book["Data"].merge_cells("A4:A5")
    assert read_table(saved(book)).frame["group"].tolist() == ["a", "a", "b", "b"]


def test_progress_rises_to_one_on_the_calling_thread():
    calls = []
    content = b"x,y\n" + b"1.25,2.5\n" * 500_000
    read_table(content, progress=lambda done: calls.append((done, threading.get_ident())))
    fractions, threads = zip(*calls, strict=True)
    assert len(calls) > 4 and list(fractions) == sorted(fractions) and fractions[-1] == 1
    assert set(threads) == {threading.get_ident()}


def test_the_digest_follows_content_and_options():
    content = b"x,y\n1,2\n3,4"
    digest = read_table(content).digest
    assert digest == read_table(content).digest != read_table(content + b"0").digest
    assert digest != read_table(content, ReadOptions(header_row=0)).digest
    frame = pd.DataFrame({"x": range(60_000)})
    assert table_from_frame(frame) == table_from_frame(frame.copy())
    assert table_from_frame(frame) != table_from_frame(frame.replace(777, 0))


def test_options_survive_json():
    options = ReadOptions(";", keep_rows=(3,), column_types=(("x", "date"),))
    assert {ReadOptions(**json.loads(json.dumps(asdict(options))))} == {options}
