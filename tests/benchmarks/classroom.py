"""Students move a control at the same moment, beside the least that a Streamlit app does."""

import asyncio
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from tests.benchmarks.client import Client
from tests.support.server import serve

STUDENTS, LECTURE, ROUNDS = 30, 200, 5
ONE_SLIDER = """\
import numpy, pandas, plotly.graph_objects, scipy.stats
import streamlit as st

st.write(st.slider("Rate", 0.0, 1.0))
"""
PRIVATE = ["--server.address", "127.0.0.1", "--browser.gatherUsageStats", "false"]


@contextmanager
def one_slider_app():
    with tempfile.TemporaryDirectory() as folder:
        (script := Path(folder) / "one_slider.py").write_text(ONE_SLIDER)
        with serve([sys.executable, "-m", "streamlit", "run", script, *PRIVATE], folder) as server:
            yield server


async def slowest_twentieth(url, page, query, label, as_value, students=STUDENTS):
    """Every student picks a rate that nobody has had, so that no answer comes from a cache."""
    clients = [await Client.open(url, page, query) for _ in range(students)]
    waits = []
    for rates in np.random.default_rng(0).uniform(0.03, 0.5, (ROUNDS, students)).round(5):
        pairs = zip(clients, rates, strict=True)
        waits += await asyncio.gather(
            *(client.run(label, **as_value(rate)) for client, rate in pairs)
        )
        await asyncio.sleep(2)
    for client in clients:
        await client.socket.close()
    return np.percentile(waits, 95)


def measure():
    with serve() as server:
        typed = (
            "descent",
            "example=penguins",
            "Learning rate α",
            lambda rate: {"double_value": rate},
        )
        ours = asyncio.run(slowest_twentieth(server.url, *typed))
        many = asyncio.run(slowest_twentieth(server.url, *typed, LECTURE))
    with one_slider_app() as server:
        slid = ("", "", "Rate", lambda rate: {"double_array_value": {"data": [rate]}})
        theirs = asyncio.run(slowest_twentieth(server.url, *slid))
    print(f"{STUDENTS} clients change the learning rate at once: p95 {ours:.2f} s")
    print(f"  a one-slider app {theirs:.2f} s: {ours / theirs:.2f} times as long (aim 0.5 at most)")
    print(f"{LECTURE} clients: p95 {many:.2f} s, {many / theirs:.2f} times that app's (aim 1)")
