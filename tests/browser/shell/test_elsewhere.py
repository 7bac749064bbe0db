"""The main job behind a real proxy, set up as the manual says, and in Firefox."""

import io
import re
import shutil
import subprocess
from contextlib import contextmanager

import pandas as pd
import pytest
import statsmodels.formula.api as smf
from playwright.sync_api import expect

from tests.support.data import as_csv, mixed_frame
from tests.support.server import ROOT, free_port, serve, wait_until_healthy
from tests.support.teaching.phones import way_in

FRAME = mixed_frame()[[*"acy"]]
ORACLE = smf.ols("y ~ a + c", FRAME).fit()
NGINX = """daemon off; master_process off; pid nginx.pid; events {{}}
http {{ access_log off; {folders} server {{ listen 127.0.0.1:{port}; {location} }} }}"""


@contextmanager
def behind_nginx(folder, keeps_path):
    (location,) = re.findall(
        r"(?s)```nginx(.*?)```", (ROOT / "docs/teaching/hosting.md").read_text("utf-8")
    )
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders, port = " ".join(f"{each}_temp_path {each};" for each in kinds), free_port()
    with serve(path="/slopewise" if keeps_path else "") as server:
        inner = server.url.removesuffix("/slopewise") + ("" if keeps_path else "/")
        location = location.replace("http://127.0.0.1:8501", inner)
        (folder / "nginx.conf").write_text(
            NGINX.format(folders=folders, port=port, location=location)
        )
        proxy = subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
        proxy.url = f"http://127.0.0.1:{port}/slopewise"
        try:
            wait_until_healthy(proxy)
            yield proxy.url
        finally:
            proxy.kill()
            proxy.wait()


@pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx")
@pytest.mark.parametrize("keeps_path", [True, False])
def test_a_fit_and_a_live_room_work_under_a_proxys_path(new_app, tmp_path, keeps_path):
    with behind_nginx(tmp_path, keeps_path) as url:
        app, astray = new_app(url), []
        app.page.on(
            "request",
            lambda each: each.url.startswith((url, "data:", "blob:")) or astray.append(each.url),
        )
        expect(app.open("/data?example=loans").sidebar).to_contain_text("Monthly Income")
        expect(app.page.get_by_role("dialog")).to_have_count(0)
        app.upload("mine.csv", as_csv(FRAME)).go_to("Fit").reload()
        expect(app.metric("R²")).to_have_text(f"{ORACLE.rsquared:.4f}")
        expect(app.go_to("Data").main.locator(".js-plotly-plot .point").first).to_be_visible()
        saved = app.go_to("Report", "Use").download("Coefficients (CSV)")
        assert pd.read_csv(io.BytesIO(saved)).estimate.tolist() == pytest.approx([*ORACLE.params])

        link = way_in(app.go_to("Class", "Teach").press("Open a room").press("Start"))
        assert link.startswith(f"{url}/join")
        phone = new_app(url).page
        phone.goto(link)
        phone.get_by_role("textbox").first.fill("170")
        phone.get_by_role("textbox").last.fill("172")
        phone.get_by_role("button", name="Send my row").click()
        expect(app.main).to_contain_text("1 answered")
        # Streamlit itself looks for its server at the root as well.
        assert [each for each in astray if "/_stcore/" not in each] == []


FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


@pytest.mark.skipif(not FIREFOX, reason="needs Firefox")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_upload_fit_descend_and_check_the_residuals_in_firefox(windows, tmp_path):
    from marionette_driver import Wait
    from marionette_driver.errors import MarionetteException
    from marionette_driver.marionette import Marionette

    def when(find):
        return Wait(firefox, 60, ignored_exceptions=MarionetteException).until(lambda _: find())

    def shows(text):
        return when(lambda: text in firefox.execute_script("return document.body.innerText"))

    def press(path):
        when(lambda: firefox.find_element("xpath", path).click() or True)

    def go_to(title):
        press(f"//a[starts-with(@data-testid, 'stTopNav')][normalize-space() = '{title}']")

    (tmp_path / "mine.csv").write_bytes(as_csv(FRAME))
    firefox = Marionette(
        bin=FIREFOX,
        port=free_port(),
        headless=True,
        gecko_log=str(tmp_path / "log"),
        workspace=str(tmp_path),
    )
    try:
        firefox.start_session()
        firefox.set_window_rect(width=1366, height=850)
        firefox.navigate(windows.url)
        when(lambda: firefox.find_element("css selector", ".js-plotly-plot .point"))
        firefox.find_element("css selector", "input[type=file]").send_keys(
            str(tmp_path / "mine.csv")
        )
        assert shows("80 rows, 3 columns")
        go_to("Fit")
        assert shows(f"{ORACLE.rsquared:.4f}")
        firefox.refresh()
        assert shows(f"{ORACLE.rsquared:.4f}")
        go_to("Descent")
        press("//button[normalize-space() = 'Play' or @aria-label = 'Play']")
        assert shows("Converged")
        go_to("Residuals")
        assert shows(f"spread {(ORACLE.ssr / 80) ** 0.5:.3g}") and shows("bell-shaped")
    finally:
        firefox.cleanup()
        firefox.instance.close(clean=True)
