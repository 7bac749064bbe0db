"""Where a server listens, and whom it talks to."""

import psutil


def assert_only_loopback(server):
    connections = psutil.Process(server.pid).net_connections()
    addresses = {end.ip for each in connections for end in (each.laddr, each.raddr) if end}
    assert addresses == {"127.0.0.1"}, addresses
