"""The installed command."""

import os
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.support.server import ROOT, serve
from tests.support.sockets import assert_only_loopback

PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


@pytest.fixture
def repository(tmp_path_factory):
    """A copy of the work tree, so that building leaves nothing behind in the real one."""
    copy = tmp_path_factory.mktemp("source") / "slopewise"
    unwanted = shutil.ignore_patterns(".git", ".venv*", ".*_cache", ".hypothesis", "__pycache__")
    shutil.copytree(ROOT, copy, ignore=unwanted)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.test"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Copy"]):
        subprocess.run([*git, *command], cwd=copy, check=True)
    return copy


def test_a_wheel_built_from_git_installs_a_command_that_runs_outside_the_checkout(
    repository, tmp_path, new_app, monkeypatch
):
    source, site = f"git+{repository.as_uri()}", tmp_path / "site"
    subprocess.run([*PIP, "wheel", *OFFLINE, "-w", tmp_path, source], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    subprocess.run([*PIP, "install", *OFFLINE, "--target", site, wheel], check=True)
    assert not {"core", "pages", "tests"} & set(os.listdir(site))  # noqa: PTH208
    monkeypatch.setenv("PYTHONPATH", str(site))
    api = "from slopewise.core import fit_linear, fit_logistic, read_table"
    subprocess.run([sys.executable, "-c", api], cwd=tmp_path, check=True)
    with serve([shutil.which("slopewise", path=site / "bin")], cwd=tmp_path) as server:
        app = new_app(server.url).open("/fit?example=loans")
        expect(app.metric("R²")).to_have_text("0.9664")
        expect(app.go_to("Descent").page.get_by_role("button", name="Play")).to_be_visible()
        assert_only_loopback(server)
