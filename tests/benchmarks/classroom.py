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


async def type_rate(client, rate):
    return await client.run("Learning rate α", double_value=rate)


async def slide_rate(client, rate):
    return await client.run("Rate", double_array_value={"data": [rate]})


async def slowest_twentieths(ours, theirs):
    """Every student picks a rate that nobody has had, so that no answer comes from a cache.

    The three classes take turns, so that a busy spell of the machine falls on all alike.
    """
    hall = [await Client.open(ours, "descent", "example=penguins") for _ in range(LECTURE)]
    stock = [await Client.open(theirs) for _ in range(STUDENTS)]
    classes = [(hall[:STUDENTS], type_rate), (hall, type_rate), (stock, slide_rate)]
    random, waits = np.random.default_rng(0), [[] for _ in classes]
    for _ in range(ROUNDS):
        for (clients, change), waited in zip(classes, waits, strict=True):
            rates = random.uniform(0.03, 0.5, len(clients)).round(5)
            waited += await asyncio.gather(*map(change, clients, rates))
            await asyncio.sleep(1)
    for client in hall + stock:
        await client.socket.close()
    return [np.percentile(waited, 95) for waited in waits]


def measure():
    with serve() as server, one_slider_app() as stock:
        ours, many, theirs = asyncio.run(slowest_twentieths(server.url, stock.url))
    print(f"{STUDENTS} clients change the learning rate at once: p95 {ours:.2f} s")
    print(f"  a one-slider app {theirs:.2f} s: {ours / theirs:.2f} times as long (aim 0.5 at most)")
    print(f"{LECTURE} clients: p95 {many:.2f} s, {many / theirs:.2f} times that app's (aim 1)")
