"""A class opens a link on a server that has just started, beside an earlier commit."""

import asyncio
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from tests.benchmarks.client import Client
from tests.support.server import ROOT, serve

EARLIER, ITS_OWN_NEEDS = "3c950bd", ["clevercsv", "regex"]
STUDENTS, STARTS = 30, 3
LINKS = [("descent", "example=penguins"), ("fit", "example=engel")]


async def slowest_twentieth(url, link):
    async def wait():
        started = time.perf_counter()
        client = await Client.open(url, *link)
        return time.perf_counter() - started, client

    waits, clients = zip(*await asyncio.gather(*(wait() for _ in range(STUDENTS))), strict=True)
    for client in clients:
        await client.socket.close()
    return np.percentile(waits, 95)


def after_a_start(root, link):
    """The seconds until the server answers, and the p95 of the class that then comes."""
    started = time.perf_counter()
    with serve([sys.executable, "-m", "streamlit", "run", root / "app.py"], root) as server:
        return time.perf_counter() - started, asyncio.run(slowest_twentieth(server.url, link))


def check_out_earlier(folder):
    subprocess.run(["git", "clone", "-q", "--no-checkout", ROOT, folder], check=True)
    subprocess.run(["git", "-C", folder, "checkout", "-q", EARLIER], check=True)
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", folder]
    subprocess.run([*install, *ITS_OWN_NEEDS], check=True, stderr=subprocess.DEVNULL)


def measure():
    os.environ.pop("PYTHONPATH", None)  # or the earlier app might import this one's packages
    with tempfile.TemporaryDirectory() as folder:
        check_out_earlier(folder)
        for link in LINKS:
            times = [
                [after_a_start(root, link) for root in (ROOT, Path(folder))] for _ in range(STARTS)
            ]
            (our_start, ours), (their_start, theirs) = np.min(times, axis=0)
            print(f"{STUDENTS} clients open /{'?'.join(link)} on a new server: p95 {ours:.2f} s")
            print(
                f"  {EARLIER} {theirs:.2f} s: {ours / theirs:.2f} times as long (aim 0.5 at most)"
            )
            print(f"  the server itself starts in {our_start:.1f} s, beside {their_start:.1f}")
