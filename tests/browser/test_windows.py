"""A window that passes from test to test carries nothing with it."""

HELD = """async () => [history.length, sessionStorage.length, localStorage.length,
    (await indexedDB.databases()).length]"""


def test_a_window_comes_back_wiped_unless_it_was_tampered_with(windows):
    app = windows.lend().open("/lessons").upload("mine.csv", b"x,y\n1,2\n2,5\n3,5\n")
    _, kept, _, databases = app.page.evaluate(HELD)
    assert kept > 0 and databases == 1
    windows.take_back(app)
    assert windows.lend() is app and app.page.evaluate(HELD) == [1, 0, 0, 0]
    other = windows.lend(locale="en-GB")  # of its own kind, so that no warm window is lost
    other.page.add_init_script("window.isTamperedWith = true")
    for each in (app, other):
        windows.take_back(each)
    assert other.page.is_closed() and not app.page.is_closed()
