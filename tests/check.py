"""Install what the tests need into .venv, then run ruff, mypy and pytest. Arguments go to pytest.

With --quick, install only once and leave out the slow tests. With --lowest, test on the oldest
versions that requirements.txt allows, in .venv-lowest.
Uses the standard library alone, so that it starts on a machine with nothing but Python.
"""

import os
import platform
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LOWEST = "--lowest" in sys.argv
VENV = ROOT / (".venv-lowest" if LOWEST else ".venv")
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
WORKERS = min((os.cpu_count() or 1) + 1, 4)  # one more than the cores: browser tests often wait
SLOW = ("browser", "pages/views", "pages/test_every_page.py", "pages/test_every_view.py")


def run(*command):
    print("$", *command, flush=True)
    if status := subprocess.run(command, cwd=ROOT).returncode:
        sys.exit(status)


def system_chromium():
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def install_browser():
    on_debian = sys.platform == "linux" and platform.freedesktop_os_release()["ID"] == "debian"
    if on_debian and os.geteuid() == 0:
        run("apt-get", "update", "-qq")
        run("apt-get", "install", "-y", "-qq", "chromium", "fonts-dejavu-core")
    else:
        run(PYTHON, "-m", "playwright", "install", "--with-deps", "chromium")


def floors():
    """With --lowest, each requirement held to the version that it names."""
    lines = (ROOT / "requirements.txt").read_text().split() if LOWEST else []
    return [line.partition(",")[0].replace(">=", "==") for line in lines]


def install():
    if not PYTHON.exists():
        venv.create(VENV, with_pip=True)
    run(PYTHON, "-m", "pip", "install", "--quiet", "-r", "tests/requirements.txt", *floors())
    if not system_chromium():
        install_browser()


def main():
    arguments = [each for each in sys.argv[1:] if each != "--lowest"]
    if "--quick" in arguments:
        arguments.remove("--quick")
        arguments += [f"--ignore=tests/{each}" for each in SLOW]
    if "--quick" not in sys.argv or not PYTHON.exists():
        install()
    run(PYTHON, "-m", "ruff", "check")
    run(PYTHON, "-m", "ruff", "format", "--check")
    if not LOWEST:  # older libraries declare their types less well
        run(PYTHON, "-m", "mypy")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the workers already fill the cores
    workers = [f"--numprocesses={WORKERS}", "--dist=worksteal"]
    run(PYTHON, "-m", "pytest", "-q", *workers, *arguments)


if __name__ == "__main__":
    main()
