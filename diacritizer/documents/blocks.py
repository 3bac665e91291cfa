"""Cut a stream of text into blocks of bounded size, in a way that does not depend on how it arrives."""

from collections.abc import Iterable, Iterator

from diacritizer.files import keep_crlf_whole

#: Short lines travel together, up to about this many characters.
BLOCK = 150_000
LONGEST_LINE = 30_000


def blocks_of(chunks: Iterable[str]) -> Iterator[list[str]]:
    """After each chunk, all the blocks that it has completed.

    A block ends with a line, unless the line is very long. Then it is cut at a sentence's end, or else at a space.
    """
    waiting = ""
    for chunk in keep_crlf_whole(chunks):
        text, ready, start = waiting + chunk, [], 0
        while (end := _block_end(text, start)) > start:
            ready.append(text[start:end])
            start = end
        waiting = text[start:]
        yield ready
    if waiting:
        yield [waiting]


def _block_end(text: str, start: int) -> int:
    end = start
    while end - start < BLOCK and (line_end := max(text.rfind(one, end, end + LONGEST_LINE) for one in "\r\n") + 1):
        end = line_end + text.startswith("\r\n", line_end - 1)
    if end > start or len(text) - start < LONGEST_LINE:
        return end
    reach = start + LONGEST_LINE // 2, start + LONGEST_LINE
    return text.rfind(". ", *reach) + 1 or text.rfind(" ", *reach) + 1 or reach[1]
