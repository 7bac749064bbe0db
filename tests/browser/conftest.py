import pytest
from playwright.sync_api import sync_playwright

from tests.support.browser import App, launch
from tests.support.server import serve


@pytest.fixture(scope="session")
def server():
    with serve() as process:
        yield process


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def new_app(browser, server):
    """Opens windows, and holds each to no script errors and no request to another host."""
    apps = []

    def new_app(url=server.url, **context):
        apps.append(App(browser, url, **context))
        return apps[-1]

    yield new_app
    for app in apps:
        app.context.close()
    for app in apps:
        assert app.script_errors == []
        assert app.hosts <= {"127.0.0.1", None}


@pytest.fixture
def app(new_app):
    return new_app()
