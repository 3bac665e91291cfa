"""Take a document's prose to the pipeline in chunks of bounded size, and bring what it finds back to each stretch."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from diacritizer.documents import blocks
from diacritizer.documents.markup import LONGEST_SPAN
from diacritizer.documents.stretch import Stretch
from diacritizer.runtime.analysis import Findings

#: Where a very long passage is cut, so much of it is read on both sides. It shows any markup that spans the cut.
CONTEXT = LONGEST_SPAN + 200
_TO_LINE_END = re.compile(r"[^\r\n]*")


@dataclass(frozen=True)
class Chunk:
    """Whole passages, or a part `text[start:end]` of a very long one with its context."""

    text: str
    start: int
    end: int


def findings_of(
    stretches: Iterable[Stretch], find: Callable[[str], Findings], threads: int, at_once: bool
) -> Iterator[tuple[Stretch, Findings]]:
    """Each stretch in turn, with what `find` gives for its prose. A passage may run over several stretches.

    at_once: answer each stretch before the next is asked for, as a pipe needs. Otherwise they travel in batches.
    """
    waiting: deque[Stretch] = deque()
    #: Findings for the prose from the first waiting stretch on, each with its length.
    done: list[tuple[Findings, int]] = []

    def batches() -> Iterator[str]:
        prose, length = [], 0
        for stretch in stretches:
            waiting.append(stretch)
            prose.append(stretch.prose)
            length += len(stretch.source)
            if at_once or length >= threads * blocks.BLOCK:
                yield "".join(prose)
                prose, length = [], 0
        yield "".join(prose)

    def find_in(chunk: Chunk) -> tuple[Findings, int]:
        return find(chunk.text).within(chunk.start, chunk.end), chunk.end - chunk.start

    with ThreadPoolExecutor(threads) as pool:
        for chunks in _chunks_of(batches()):
            done += (pool.map if threads > 1 and len(chunks) > 1 else map)(find_in, chunks)
            length, start = sum(size for _, size in done), 0
            if waiting and len(waiting[0].prose) <= length:
                findings = Findings.join(done)
                while waiting and (end := start + len(waiting[0].prose)) <= length:
                    yield waiting.popleft(), findings.within(start, end)
                    start = end
                done = [(findings.within(start, length), length - start)] if start < length else []


def _chunks_of(prose: Iterable[str]) -> Iterator[list[Chunk]]:
    """After each batch, the chunks that it has completed. Part of a passage waits for the context that follows it."""
    before = unfinished = ""
    for ready in blocks.blocks_of(prose):
        chunks = []
        for block in ready:
            if unfinished:
                after = _TO_LINE_END.findall(block[:CONTEXT])[0]
                chunks.append(Chunk(before + unfinished + after, len(before), len(before + unfinished)))
                before, unfinished = unfinished[-CONTEXT:], ""
            if block.endswith(("\r", "\n")):
                chunks.append(Chunk(before + block, len(before), len(before + block)))
                before = ""
            else:
                unfinished = block
        yield chunks
    if unfinished:
        yield [Chunk(before + unfinished, len(before), len(before + unfinished))]
