"""Each page's first answer on 50,000 x 15, beside its first answer on an example."""

import asyncio
import json
from itertools import count
from urllib.parse import urlencode

from tests.benchmarks.client import Client
from tests.support.server import ROOT, serve

ROWS, FEATURES = 50_000, [f"x{number}" for number in range(1, 16)]
EXAMPLES = {"linear": "engel", "logistic": "breast_cancer"}
PAGES = [path.stem for path in sorted((ROOT / "pages").glob("*.py"))]
_unseen = count(1)


def large(family):
    link = {
        "example": "synthetic",
        "size": ROWS,
        "data_seed": next(_unseen),
        "sim_x": [f"{name} = normal(0, 1)" for name in FEATURES],
        "sim_mean": " + ".join(f"{at / 25}*{name}" for at, name in enumerate(FEATURES, 1)),
        "sim_binary": str(family == "logistic").lower(),
        "target": "y",
        "features": FEATURES,
    }
    return urlencode(link, doseq=True)


def example(family):
    """Without one of its rows, so that nothing was worked out for an earlier visitor."""
    edits = json.dumps({"excluded_rows": [next(_unseen)]})
    return urlencode({"example": EXAMPLES[family], "edits": edits})


async def first_open(url, page, query):
    """The data is loaded already, as it is when a user turns to a page."""
    client = await Client.open(url, "lessons", query)
    client.page = "" if page == "data" else page
    seconds = await client.run()
    assert "Run it" not in client.widgets, page
    await client.socket.close()
    return seconds


def measure():
    print("A page's first open at 50,000 x 15 beside its example (aim 10 times at most)")
    with serve() as server:
        for family in EXAMPLES:
            for page in PAGES:
                small, big = (
                    min(asyncio.run(first_open(server.url, page, link(family))) for _ in range(2))
                    for link in (example, large)
                )
                print(f"  {family:<9}{page:<15}{big:5.2f} s beside {small:.2f}: {big / small:.1f}")
