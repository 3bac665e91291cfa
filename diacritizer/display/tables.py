"""Rows of text as plain, Markdown, CSV or LaTeX tables. The first row is the heading, and cells stay text."""

import csv
import io
import re
from collections.abc import Callable, Sequence

Rows = Sequence[Sequence[str]]
_LATEX = {character: "\\" + character for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "±": r"$\pm$",
}


def plain(rows: Rows) -> str:
    """Columns padded with spaces, for a terminal."""
    rows = [[_one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def markdown(rows: Rows) -> str:
    """A pipe table. Whatever could become emphasis, a link, a formula or HTML is escaped."""

    def escaped(cell: str) -> str:
        return re.sub(r"[\\|*`<>&$~]|(?<=\])[(\[]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", _one_line(cell))

    lines = [f"| {' | '.join(map(escaped, row))} |" for row in rows]
    return "\n".join([lines[0], "|---" * len(rows[0]) + "|", *lines[1:]])


def comma_separated(rows: Rows) -> str:
    """CSV that is safe to open in a spreadsheet."""

    def inert(cell: str) -> str:
        """An apostrophe stops a spreadsheet from running a cell as a formula. A signed number needs none."""
        return f"'{cell}" if re.match(r"\s*[=+@-]", cell) and not re.fullmatch(r"[+-][\d.]+", cell) else cell

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([inert(_one_line(cell)) for cell in row] for row in rows)
    return text.getvalue().rstrip("\n")


def latex(rows: Rows) -> str:
    """A `tabular` environment, with LaTeX's special characters escaped."""
    lines = [" & ".join(_one_line(cell).translate(str.maketrans(_LATEX)) for cell in row) + r" \\" for row in rows]
    return "\n".join([rf"\begin{{tabular}}{{{'l' * len(rows[0])}}}", lines[0], r"\hline", *lines[1:], r"\end{tabular}"])


def _one_line(cell: str) -> str:
    """Control characters become spaces, so that a cell cannot break its row or steer a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", cell)


FORMATS: dict[str, Callable[[Rows], str]] = {
    "text": plain,
    "markdown": markdown,
    "csv": comma_separated,
    "latex": latex,
}
