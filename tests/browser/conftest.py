import pytest
from playwright.sync_api import sync_playwright

from tests.support.browser import launch
from tests.support.server import serve
from tests.support.windows import Windows

# No page here lives long enough to repay V8's optimising compilers, or its garbage collection.
SHORT_LIVED = (
    "--js-flags=--no-turbofan --no-maglev --single-threaded-gc --no-flush-bytecode "
    "--min-semi-space-size=64 --max-semi-space-size=64 --initial-old-space-size=1000"
)


@pytest.fixture(scope="session")
def windows():
    with serve() as server, sync_playwright() as playwright:
        yield Windows(launch(playwright, SHORT_LIVED), server.url)


@pytest.fixture
def new_app(windows):
    """Opens windows, and holds each to no script errors and no request to another host."""
    apps = []

    def new_app(url=None, **options):
        apps.append(windows.lend(url, **options))
        return apps[-1]

    yield new_app
    errors = [error for app in apps for error in app.script_errors]
    hosts = {host for app in apps for host in app.hosts}
    for app in apps:
        windows.take_back(app)
    assert errors == []
    assert hosts <= {"127.0.0.1", None}


@pytest.fixture
def app(new_app):
    return new_app()
