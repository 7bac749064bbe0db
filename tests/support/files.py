"""Downloaded pages, as a reader opens them."""

from contextlib import contextmanager


@contextmanager
def opened_offline(app, content, folder):
    """Show a saved page in the app's window, and hold it to asking no host for anything."""
    (file := folder / "saved.html").write_bytes(content)
    app.page.goto("about:blank")  # so that no late request of the app's is taken for the page's
    earlier, app.hosts = app.hosts, set()
    app.page.goto(file.as_uri())
    yield app.page
    assert app.hosts == {None}
    app.hosts |= earlier
