"""A class opens a link on a server that has just started, beside a one-slider app."""

import asyncio
import time

import numpy as np

from tests.benchmarks.classroom import one_slider_app
from tests.benchmarks.client import Client
from tests.support.server import serve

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


def after_a_start(start, link):
    """The seconds until the server answers, and the p95 of the class that then comes."""
    started = time.perf_counter()
    with start() as server:
        return time.perf_counter() - started, asyncio.run(slowest_twentieth(server.url, link))


def best_of_some(start, link):
    return np.min([after_a_start(start, link) for _ in range(STARTS)], axis=0)


def measure():
    their_start, theirs = best_of_some(one_slider_app, ("", ""))
    for link in LINKS:
        our_start, ours = best_of_some(serve, link)
        print(f"{STUDENTS} clients open /{'?'.join(link)} on a new server: p95 {ours:.2f} s")
        print(f"  a one-slider app {theirs:.2f} s: {ours / theirs:.2f} times as long")
        print(f"  the server itself starts in {our_start:.1f} s, beside {their_start:.1f}")
