"""Lay lines out for recurrent layers: several lanes side by side, and in each lane one line after another."""

import heapq
import math

import numpy as np

from diacritizer.text.alphabet import Indices, spans_to_places

#: Past this many lanes a product gains nothing, and a time step's arrays outgrow the cache.
MOST_LANES = 64
#: A time step costs about as much as this many more lanes would.
_STEP_OVERHEAD = 5


def layout(level: str, bounds: Indices, shared: bool) -> dict[str, np.ndarray]:
    """How N steps pass through T times of B lanes. `bounds` holds where each line begins, and then N.

    The grid (2, T, B) holds the step that each lane reads at each time, forward and backward. `keep` (T, B) is 0
    between lines, where the state is cleared. The cells (N, 2) say where in the flattened (T, B) each step was read.
    Unless lanes are `shared`, each line has its own.
    """
    lengths = np.diff(bounds)
    lanes, starts = _packed(lengths + 1) if shared else (np.arange(len(lengths)), np.zeros_like(lengths))
    times, width = (starts + lengths).max(), lanes.max() + 1
    forward = spans_to_places(starts, lengths)
    backward = np.repeat(2 * starts + lengths - 1, lengths) - forward
    cells = np.stack([forward, backward], axis=1) * width + np.repeat(lanes, lengths)[:, None]
    grid, keep = np.zeros((2, times * width), np.int64), np.zeros(times * width, np.float32)
    grid[0, cells[:, 0]] = grid[1, cells[:, 1]] = np.arange(len(cells))
    keep[cells[:, 0]] = 1
    return {
        f"{level}_grid": grid.reshape(2, times, width),
        f"{level}_keep": keep.reshape(times, width),
        f"{level}_cells": cells,
    }


def _packed(lengths: Indices) -> tuple[Indices, Indices]:
    """Each line's lane and starting time, for the cheapest of a few numbers of lanes."""
    lines = len(lengths)
    full = min(math.ceil(lengths.sum() / lengths.max()), MOST_LANES)
    # Lines of one length fill the lanes only in whole rounds.
    counts = {full, math.ceil(lines / math.ceil(lines / full)), min(lines, MOST_LANES)}
    plans = {count: _longest_first(lengths, count) for count in counts}
    return plans[min(plans, key=lambda count: (plans[count][1] + lengths).max() * (count + _STEP_OVERHEAD))]


def _longest_first(lengths: Indices, count: int) -> tuple[Indices, Indices]:
    """Each line, from the longest down, joins the lane that is free soonest."""
    free, order = [(0, lane) for lane in range(count)], np.argsort(-lengths, kind="stable")
    taken = [heapq.heapreplace(free, (free[0][0] + length, free[0][1])) for length in lengths[order].tolist()]
    plan = np.empty((len(lengths), 2), np.int64)
    plan[order] = taken
    return plan[:, 1], plan[:, 0]
