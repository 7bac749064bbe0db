"""`python -m tests.benchmarks [NAME …]`: every benchmark, or those named."""

import sys
from importlib import import_module

NAMES = [
    "fitting",
    "families",
    "curves",
    "penalties",
    "reading",
    "steps",
    "playback",
    "classroom",
    "room",
    "cold_start",
    "first_open",
    "large_data",
    "seeking_groups",
    "uploads",
    "leaving",
]

for name in sys.argv[1:] or NAMES:
    import_module(f"tests.benchmarks.{name}").measure()
