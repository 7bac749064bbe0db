"""Browser windows that pass from test to test: a new one takes twice as long to open a page."""

from collections import defaultdict

from tests.support.browser import PROJECTOR, App

# What these do to a tab cannot be wiped, so a window on which one was called is closed.
LASTING = ("add_init_script", "on", "route", "route_web_socket")


class Windows:
    def __init__(self, browser, url):
        self.browser, self.url = browser, url
        self.idle = defaultdict(list)  # by their options
        self.shelves = {}  # the list in `idle` that each window may go back to

    def lend(self, url=None, *, cold=False, viewport=PROJECTOR, **options):
        """A window with no history or storage. A `cold` one has nothing in its cache either."""
        options = {"reduced_motion": "reduce", **options}  # each frame is painted without a GPU
        if url or cold:
            return App(self.browser, url or self.url, viewport=viewport, **options)
        shelf = self.idle[frozenset(options.items())]
        app = shelf.pop() if shelf else self._new(options)
        app.page.set_viewport_size(viewport)
        self.shelves[app] = shelf
        return app

    def take_back(self, app):
        shelf = self.shelves.pop(app, None)
        if shelf is None or app.context.pages != [app.page]:
            app.context.close()
        else:
            self._wipe(app)
            shelf.append(app)

    def _new(self, options):
        app = App(self.browser, self.url, **options)

        def spoiling(method):
            def call(*arguments, **keywords):
                self.shelves.pop(app, None)
                return method(*arguments, **keywords)

            return call

        for owner in (app.page, app.context):
            for name in LASTING:
                setattr(owner, name, spoiling(getattr(owner, name)))
        return app

    def _wipe(self, app):
        page = app.page
        page.goto(f"{self.url}/_stcore/health")  # of the app's origin, but running none of it
        page.evaluate("sessionStorage.clear()")
        tools = app.context.new_cdp_session(page)
        tools.send("Storage.clearDataForOrigin", {"origin": self.url, "storageTypes": "all"})
        tools.send("Page.resetNavigationHistory")
        tools.detach()
        page.mouse.move(0, 0)
        page.mouse.up()
        app.script_errors.clear()
        app.hosts.clear()
