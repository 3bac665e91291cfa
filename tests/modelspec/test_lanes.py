import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from diacritizer.modelspec.lanes import layout


@given(st.lists(st.integers(1, 30), min_size=1, max_size=200), st.booleans())
def test_each_line_is_read_whole_in_both_directions_from_a_cleared_state(lengths, shared):
    bounds = np.cumsum([0, *lengths])
    grid, keep, cells = layout("step", bounds, shared).values()
    assert keep.sum() == bounds[-1]
    for start, end in zip(bounds, bounds[1:], strict=False):
        for direction, steps in enumerate((np.arange(start, end), np.arange(start, end)[::-1])):
            (first, *_), (lane, *_) = np.divmod(cells[steps, direction], keep.shape[1])
            assert grid[direction, first : first + len(steps), lane].tolist() == steps.tolist()
            assert cells[steps, direction].tolist() == [
                (first + time) * keep.shape[1] + lane for time in range(len(steps))
            ]
            assert first == 0 or keep[first - 1, lane] == 0


def test_shared_lanes_leave_little_padding():
    for lengths in (np.random.default_rng(0).integers(5, 300, 300), [100] * 70):
        assert layout("step", np.cumsum([0, *lengths]), shared=True)["step_keep"].mean() > 0.95
