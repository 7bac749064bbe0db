"""Timing that is fair on a busy machine."""

import time

import numpy as np


def best_times(*jobs, repeats=5, clock=time.perf_counter):
    """Each job's best time in seconds. They take turns, so that a slow spell hits all alike."""
    times = np.empty((repeats, len(jobs)))
    for repeat, which in np.ndindex(times.shape):
        time.sleep(0.2)  # lets the last job's BLAS threads stop spinning
        start = clock()
        jobs[which]()
        times[repeat, which] = clock() - start
    return times.min(axis=0)
