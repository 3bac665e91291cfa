"""Cut a stream of text into blocks of bounded size, in a way that does not depend on how it arrives."""

from collections.abc import Iterable, Iterator

#: Short lines travel together, up to about this many characters.
BLOCK = 150_000
LONGEST_LINE = 30_000


def blocks_of(chunks: Iterable[str]) -> Iterator[list[str]]:
    """After each chunk, all the blocks that it has completed. A very long line is cut at a sentence's end."""
    waiting = ""
    for chunk in chunks:
        text, ready, at = waiting + chunk, [], 0
        while end := _block_end(text, at):
            ready.append(text[at:end])
            at = end
        waiting = text[at:]
        yield ready
    if waiting:
        yield [waiting]


def _block_end(text: str, start: int) -> int:
    end = start
    while end - start < BLOCK and (line_end := text.rfind("\n", end, end + LONGEST_LINE) + 1):
        end = line_end
    if end > start or len(text) - start < LONGEST_LINE:
        return end * (end > start)
    reach = start + LONGEST_LINE // 2, start + LONGEST_LINE
    return text.rfind(". ", *reach) + 1 or text.rfind(" ", *reach) + 1 or reach[1]
