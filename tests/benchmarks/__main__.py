"""`python -m tests.benchmarks [NAME …]`: every benchmark, or those named."""

import sys
from importlib import import_module

NAMES = [
    "fitting",
    "families",
    "curves",
    "penalties",
    "refitting",
    "reading",
    "steps",
    "playback",
    "classroom",
    "teaching.room",
    "teaching.homework",
    "cold_start",
    "first_open",
    "large_data",
    "seeking_groups",
    "uploads",
    "leaving",
]

for name in sys.argv[1:] or NAMES:
    whole = next((each for each in NAMES if each.endswith(f".{name}")), name)
    import_module(f"tests.benchmarks.{whole}").measure()
