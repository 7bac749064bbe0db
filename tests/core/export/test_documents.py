"""Users' text stays text in Word and in LaTeX."""

import io
import shutil
import subprocess

import docx
import pandas as pd
import pytest

from core.explain import Addend
from core.export import Document, Equation, latex_file, word_file
from core.export.latex import as_latex
from tests.support.data import HOSTILE_NAMES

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
DOCUMENT = Document(TEXTS[9], {"": TEXTS, "Tables": [EQUATION, TABLE, pd.concat([TABLE] * 4)]})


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
