"""Run the model off the event loop, so that a small request never queues behind a large one."""

from bisect import bisect_left
from collections.abc import Callable
from typing import TypeVar

from anyio import CapacityLimiter, to_thread

Result = TypeVar("Result")
#: The most characters in a job of each lane but the last: a paragraph, and a chapter.
_SIZES = (3_000, 100_000)


class Lanes:
    """Jobs of like size wait for each other. Few run at once, which also bounds memory."""

    def __init__(self) -> None:
        self._limiters = [CapacityLimiter(threads) for threads in (2, 1, 1)]

    async def run(self, size: int, job: Callable[[], Result]) -> Result:
        """The result of a job that reads about `size` characters."""
        return await to_thread.run_sync(job, abandon_on_cancel=True, limiter=self._limiters[bisect_left(_SIZES, size)])
