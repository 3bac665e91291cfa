"""Right-to-left HTML for Jupyter. All text is escaped here."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape

_PARAGRAPH_STYLE = "font-size:1.5em;line-height:2.1;text-align:right;white-space:pre-wrap"
WRONG, DOUBTFUL = "rgba(230,60,60,.35)", "rgba(245,170,20,.45)"


def highlighted(text: str, spans: Iterable[tuple[int, int, str]], colour: str) -> str:
    """`text` with each (start, end, tooltip) picked out. A span should include its letters' diacritics.

    Only the background changes: a change of font would break the joining of the letters.
    """
    parts, done = [], 0
    for start, end, tooltip in spans:
        opening = f'<span style="background:{colour}" title="{escape(tooltip)}">'
        parts += [escape(text[done:start]), opening, escape(text[start:end]), "</span>"]
        done = end
    return "".join([*parts, escape(text[done:])])


def paragraph(html: str) -> str:
    """A right-to-left block around HTML that is already escaped, such as `highlighted` gives."""
    return f'<div dir="rtl" lang="ar" class="tex2jax_ignore mathjax_ignore" style="{_PARAGRAPH_STYLE}">{html}</div>'


@dataclass(frozen=True)
class Shaded:
    """A heat map: the text once for each named row, with each character shaded by its value from 0 to 1."""

    text: str
    rows: Mapping[str, Sequence[float]]

    def _repr_html_(self) -> str:
        def shaded(values: Sequence[float]) -> str:
            spans = zip(self.text, values, strict=True)
            return "".join(
                f'<span style="background:rgba(40,130,230,{0.8 * value:.2f})">{escape(character)}</span>'
                for character, value in spans
            )

        rows = (
            f"<tr><td>{paragraph(shaded(values))}</td><th>{escape(name)}</th></tr>"
            for name, values in self.rows.items()
        )
        return f"<table>{''.join(rows)}</table>"


def table(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the heading."""
    cells = [
        "".join(f'<{tag} dir="auto">{escape(cell)}</{tag}>' for cell in row)
        for tag, row in zip(["th"] + ["td"] * len(rows), rows, strict=False)
    ]
    return '<table class="tex2jax_ignore mathjax_ignore">' + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"


def note(text: str) -> str:
    """A line of small print."""
    return f"<p><small>{escape(text)}</small></p>"
