"""Imports point one way, through each folder's front door."""

import ast
import re
from collections import Counter
from functools import cache

import pytest

from tests.support.server import ROOT

# Each may import only from those before it.
CORE = """errors limits arrays lazy controls wording rounding spelling progress descent families
courses tables structure reading steps curves design solvers models validation diagnostics
comparing laboratory checking demos classroom explain export homework api __init__""".split()  # noqa: SIM905
PAGES = ["internals", "state", "browser", "kit", "rooms", "shell", "views", "server"]
SOURCE = [*(ROOT / "core").rglob("*.py"), *(ROOT / "pages").rglob("*.py")]


@cache
def parts_of(path):
    return path.relative_to(ROOT).with_suffix("").parts


@cache
def nodes_in(path):
    return list(ast.walk(ast.parse(path.read_bytes())))


@pytest.fixture(scope="module", autouse=True)
def forget_the_trees():
    """Every later search for garbage would go through them."""
    yield
    nodes_in.cache_clear()


@cache
def imports(path):
    """The full name of everything that it imports, in parts."""
    package, names = parts_of(path)[:-1], []
    for node in nodes_in(path):
        if isinstance(node, ast.Import):
            names += [tuple(alias.name.split(".")) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else ()
            module = (*base, *filter(None, (node.module or "").split(".")))
            names += [(*module, alias.name) for alias in node.names]
    return names


def every_import(*prefix):
    """Pairs of a file under `prefix` and a name that it imports."""
    pairs = [(parts_of(path), name) for path in SOURCE for name in imports(path)]
    found = [(file, name) for file, name in pairs if file[: len(prefix)] == prefix]
    assert found
    return found


@pytest.mark.parametrize(("prefix", "order"), [(("core",), CORE), (("pages", "_ui"), PAGES)])
def test_a_layer_imports_only_from_those_before_it(prefix, order):
    at = len(prefix)
    inside = [(file, name) for file, name in every_import(*prefix) if name[:at] == prefix]
    assert [pair for pair in inside if order.index(pair[1][at]) > order.index(pair[0][at])] == []


def test_descent_knows_nothing_of_designs_or_families():
    known = {name[1] for _, name in every_import("core", "descent") if name[0] == "core"}
    assert not known & {"design", "families", "solvers", "models"}


def test_others_use_only_what_a_folder_of_core_offers():
    def is_offered(name):
        front_door = ROOT / "core" / name[1] / "__init__.py"
        if len(name) == 2 or not front_door.exists():
            return True
        return len(name) == 3 and name[2] in {each[-1] for each in imports(front_door)}

    outside = [(f, name) for f, name in every_import() if name[0] == "core" and f[:2] != name[:2]]
    assert [pair for pair in outside if not is_offered(pair[1])] == []


def test_core_draws_nothing_and_pages_do_no_maths():
    assert not {name[0] for _, name in every_import("core")} & {"streamlit", "plotly", "pages"}
    assert "scipy" not in {name[0] for _, name in every_import("pages")}
    figures = [name for file, name in every_import("pages") if "figures" in file]
    assert "streamlit" not in {name[0] for name in figures}
    # An absolute import would break the installed slopewise.core.
    assert not any(
        re.search(r"(?m)^(from|import) core\b", each.read_text("utf-8"))
        for each in (ROOT / "core").rglob("*.py")
    )


def test_no_cached_property_has_the_lock_of_its_class():
    pairs = [*every_import("core"), *every_import("pages")]
    assert {file[-1] for file, name in pairs if name == ("functools", "cached_property")} == {
        "lazy"
    }


def test_streamlits_private_parts_are_in_one_file():
    public = ("components", "delta_generator")
    users = {
        file[-1]
        for file, name in every_import("pages")
        if name[0] == "streamlit" and name[1:] and name[1] not in public
    }
    assert users == {"internals"}


def test_few_lines_ask_which_family_or_class_they_have():
    asks = re.compile(
        r"family(\.name)? [!=]= |(if|and|or|not) [\w.]*\bclasses\b(?!\[)|optimiser\.name [!=]="
        r"|(isinstance|issubclass|type)\([\w.]*(fit|objective|optimiser|rule)\b"
    )
    lines = [line for path in SOURCE for line in path.read_text("utf-8").splitlines()]
    assert 0 < sum(bool(asks.search(line)) for line in lines) <= 25


def test_no_folder_holds_more_than_twenty_files():
    tops = ("core", "pages", "tests", "data", "docs")
    folders = [
        each for top in tops for each in (ROOT / top).glob("**/") if "__pycache__" not in each.parts
    ]
    assert [each for each in folders if sum(p.is_file() for p in each.iterdir()) > 20] == []


def nodes(kind, *prefix):
    """Pairs of a file under `prefix` and a node of this kind in it."""
    for path in SOURCE:
        if parts_of(path)[: len(prefix)] == prefix:
            file = path.relative_to(ROOT)
            yield from ((file, each) for each in nodes_in(path) if isinstance(each, kind))


def test_pages_do_not_reach_into_a_designs_observations():
    assert [
        file for file, node in nodes(ast.Attribute, "pages") if node.attr == "observations"
    ] == []


def test_no_text_is_multiplied_by_a_condition():
    def is_text(node):
        return isinstance(node, ast.JoinedStr) or isinstance(getattr(node, "value", None), str)

    def is_a_number(node):
        return isinstance(node, ast.Constant | ast.BinOp) or ast.unparse(node).startswith("len(")

    products = [(file, n) for file, n in nodes(ast.BinOp) if isinstance(n.op, ast.Mult)]
    texts = [(file, n) for file, n in products if is_text(n.left) and not is_a_number(n.right)]
    assert [f"{file}:{node.lineno} {ast.unparse(node.right)}" for file, node in texts] == []


def test_no_two_classes_share_a_name():
    names = Counter(node.name for _, node in nodes(ast.ClassDef) if not node.name.startswith("_"))
    assert [name for name, count in names.items() if count > 1] == []


def test_no_style_sheet_makes_the_whole_page_depend_on_what_it_holds():
    sheets = {path.name: path.read_text("utf-8") for path in (ROOT / "pages").rglob("*.css")}
    assert "base.css" in sheets
    assert not [name for name, css in sheets.items() if re.search(r"\b(body|html)\S*:has\(", css)]
