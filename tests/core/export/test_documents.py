"""Users' text stays text in every format, and every format says all that a Document does."""

import io
import shutil
import subprocess
import zipfile

import docx
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from core import fit_linear
from core.explain import Addend, equations
from core.export import EDITABLE_FORMATS, WEB_PAGE, Bullets, Document, Equation, Gallery, Picture
from core.export.documents import latex_file, word_file
from core.export.documents.latex import as_latex
from tests.support.data import HOSTILE_NAMES, mixed_frame

TEXTS = [
    *HOSTILE_NAMES,
    r"\input{x} ^^5c %",
    "[1]",
    "".join(map(chr, range(0xA1, 0x180))),
    "*",
    "a--b ?` ,,",
    "价格 θ₁ ≤ x⁻² Ā ș",
    "\x00\x0b",
]
TABLE = pd.DataFrame(dict.fromkeys(TEXTS[:3], TEXTS), pd.Index(TEXTS, name="Term"))
EQUATION = Equation(TEXTS[0], [Addend("−", "1.5e−7", [(text, 2)]) for text in TEXTS])
PARTS = [EQUATION, TABLE, pd.concat([TABLE] * 4), Bullets(TEXTS), Bullets([])]
DOCUMENT = Document(TEXTS[9], {"": TEXTS, "Tables": PARTS})


class Sketch:
    def html(self, width):
        return f"<svg width={width}></svg>"

    def library(self):
        return "sketching()"


@pytest.mark.parametrize("kind", [WEB_PAGE, *EDITABLE_FORMATS], ids=lambda kind: kind.label)
def test_every_format_writes_every_part_reworded(kind):
    parts = [
        "oldParagraph",
        Bullets(["oldBullet"]),
        Equation("oldLeft", [Addend("", "2.5", [("Factor", 1)])]),
        pd.DataFrame({"oldColumn": ["oldCell", 1 / 3]}, pd.Index(["oldRow", "b"], name="oldIndex")),
        Gallery([Picture("", Sketch()), Picture("Small", Sketch())], "oldCaption"),
    ]
    document = Document("Title", {"Heading": parts})
    content = kind.write(document.reworded(lambda text: text.replace("old", "new")))
    if zipfile.is_zipfile(io.BytesIO(content)):
        content = zipfile.ZipFile(io.BytesIO(content)).read("word/document.xml")
    text = content.decode()
    for name in ("Paragraph", "Bullet", "Left", "Column", "Cell", "Row", "Index"):
        assert f"new{name}" in text
    assert all(word in text for word in ("Title", "Heading", "Factor", "0.3333"))
    assert "0.33333" not in text
    drawn = [text.count(each) for each in ("sketching()", "width=680", "width=340", "newCaption")]
    assert drawn == [int(kind is WEB_PAGE)] * 4


def test_the_web_page_has_no_markup_of_the_users():
    assert b"<b>" not in WEB_PAGE.write(DOCUMENT.reworded(lambda text: f"<b>{text}"))


def test_word_holds_the_text_as_it_is():
    file = docx.Document(io.BytesIO(word_file(DOCUMENT)))
    assert [each.text for each in file.paragraphs[1 : len(TEXTS)]] == TEXTS[:-1]
    assert [row.cells[1].text for row in file.tables[0].rows[1:-1]] == TEXTS[:-1]


def test_latex_has_no_command_of_the_users():
    assert as_latex(r"\input{x} 5% $a_b$") == r"\textbackslash{}input\{x\} 5\% \$a\_b\$"
    assert rb"\input" not in latex_file(DOCUMENT)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles(tmp_path):
    (tmp_path / "a.tex").write_bytes(latex_file(DOCUMENT))
    ran = subprocess.run(
        ["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, input=b"", capture_output=True
    )
    assert ran.returncode == 0, ran.stdout[-600:]


def test_word_has_a_real_equation_with_each_error_under_its_coefficient():
    frame = mixed_frame()
    (sides,) = equations(fit_linear(frame, "y", ["a"], degree=2), with_errors=True).items()
    document = Document("", {"": [Equation(*sides)]})
    (maths,) = docx.Document(io.BytesIO(word_file(document))).element.body.iter("{*}oMath")
    pairs = [
        [float("".join(part.xpath(".//*[local-name()='t']/text()")).strip("()")) for part in each]
        for each in maths.iter("{*}limLow")
    ]
    theirs = smf.ols("y ~ a + I(a**2)", frame).fit()
    np.testing.assert_allclose(pairs, np.c_[theirs.params.abs(), theirs.bse], rtol=1e-3)
    assert len([*maths.iter("{*}sSup")]) == 1
    for kind in (WEB_PAGE, *EDITABLE_FORMATS[1:]):
        assert f"({theirs.bse.a:.4g})".encode() in kind.write(document)
