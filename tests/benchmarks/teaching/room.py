"""Three hundred students answer within two seconds. How soon has the projector drawn them all?

The peer is the least that a page could take: the same for a class of one.
"""

import asyncio
import json
import time
from concurrent.futures import ThreadPoolExecutor
from secrets import token_hex
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import sync_playwright
from websockets.asyncio.client import connect

from tests.support.browser import App, launch
from tests.support.server import serve
from tests.support.teaching.phones import way_in

SECONDS = 2
ANSWERS = {
    "Be the data": lambda share: [140 + 60 * share, 200 - 50 * share],
    "Guess the line": lambda share: [share, 1 - share],
    "Draw a sample": lambda share: [],
}
# Whether the count is there, and the charts that came with it have been drawn.
DRAWN = """async count => {
    const frame = () => new Promise(requestAnimationFrame);
    const counts = document.querySelector('.slopewise-present');
    if (!counts.innerText.includes(` ${count} answered`)) return false;
    do { await frame(); await frame(); } while (document.querySelector('[aria-busy=true]'));
    return Date.now() / 1000;
}"""


async def answer_together(url, key, tokens, answer_of):
    """Return when the last answer was sent, and how many the server said that it had."""
    address = url.replace("http", "ws", 1) + "/room"
    sockets = [await connect(address, proxy=None) for _ in tokens]
    for socket, token in zip(sockets, tokens, strict=True):
        await socket.send(json.dumps({"key": key, "token": token}))
    rounds = [json.loads(await socket.recv())["screen"]["round"] for socket in sockets]
    await asyncio.sleep(1)

    async def one(at):
        await asyncio.sleep(SECONDS * at / len(tokens))
        sent_at = time.time()
        await sockets[at].send(
            json.dumps({"round": rounds[at], "answer": answer_of(at / len(tokens))})
        )
        while "got" not in (reply := json.loads(await sockets[at].recv())):
            pass
        return sent_at, "answer" in reply["own"]

    times, taken = zip(*await asyncio.gather(*map(one, range(len(tokens)))), strict=True)
    await asyncio.sleep(2)  # the phones stay, and go on costing what they cost
    await asyncio.gather(*(socket.close() for socket in sockets))
    return max(times), sum(taken)


def measure():
    with serve() as server, sync_playwright() as playwright, ThreadPoolExecutor() as pool:
        browser, delays = launch(playwright), {}
        for count in (1, 300):
            teacher = App(browser, server.url).open("/class").press("Open a room")
            (key,) = parse_qs(urlsplit(way_in(teacher)).query)["key"]
            tokens = [token_hex(16) for _ in range(count)]
            for title, answer_of in ANSWERS.items():
                teacher.click(title).press("Start")
                work = pool.submit(asyncio.run, answer_together(server.url, key, tokens, answer_of))
                while not (drawn_at := teacher.page.evaluate(DRAWN, count)):
                    time.sleep(0.02)
                last_at, taken = work.result()
                delays[title, count] = drawn_at - last_at
                ratio = delays[title, count] / delays[title, 1]
                print(
                    f"{title}: {taken} of {count} taken, drawn {drawn_at - last_at:.2f} s after "
                    f"the last ({ratio:.1f}× one)"
                )
            teacher.context.close()
