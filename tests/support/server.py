"""A real Slopewise server on a free loopback port."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

ROOT = Path(__file__).resolve().parents[2]
FROM_CHECKOUT = (sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py"))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(command=FROM_CHECKOUT, cwd=ROOT, port=None, path=""):
    """Yield the process, with its address as `url`. Settings are left to the app's own defaults."""
    port = port or free_port()
    flags = ["--server.port", str(port), "--server.headless", "true"]
    flags += ["--server.baseUrlPath", path] if path else []
    process = subprocess.Popen([*command, *flags], cwd=cwd, stdout=subprocess.DEVNULL)
    process.url = f"http://127.0.0.1:{port}{path}"
    try:
        wait_until_healthy(process)
        yield process
    finally:
        process.kill()
        process.wait()


def wait_until_healthy(process):
    deadline = time.monotonic() + 120
    while True:
        try:
            build_opener(ProxyHandler({})).open(f"{process.url}/_stcore/health", timeout=5).close()
            return
        except OSError:
            if process.poll() is not None or time.monotonic() > deadline:
                raise
            time.sleep(0.1)
