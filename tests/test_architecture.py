"""Imports point one way."""

import ast

import pytest

from tests.support.server import ROOT

FORBIDDEN = {
    "core": {"streamlit", "plotly", "pages", "core"},  # absolute `core` would break slopewise.core
    "core/tables": {"core.design", "core.solvers", "core.analysis", "core.fit", "core.model"},
    "core/design": {"core.tables", "core.solvers", "core.analysis", "core.fit", "core.model"},
    "core/solvers": {"core.tables", "core.analysis", "core.fit", "core.model"},
    "pages": {"scipy"},
    "pages/_ui/figures": {"streamlit"},
}


def imports(path):
    """Absolute imports by their top-level name; relative ones by their first two names."""
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level:
            base = package[: len(package) + 1 - node.level]
            yield ".".join([*base, *(node.module or node.names[0].name).split(".")][:2])
        elif isinstance(node, ast.ImportFrom):
            yield node.module.split(".")[0]


@pytest.mark.parametrize("folder", FORBIDDEN)
def test_a_layer_imports_nothing_above_it(folder):
    paths = list((ROOT / folder).rglob("*.py"))
    assert paths
    assert [(p.name, name) for p in paths for name in imports(p) if name in FORBIDDEN[folder]] == []
