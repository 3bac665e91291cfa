import json
from pathlib import Path

import click

from diacritizer.cli import options
from diacritizer.display.progress import say
from diacritizer.documents.document import Document
from diacritizer.documents.formats import PLAIN_TEXT, choose_format
from diacritizer.documents.passages import passages_of
from diacritizer.documents.reader import ReadOptions
from diacritizer.files import BYTE_ORDER_MARK, STANDARD, join_lines, open_input
from diacritizer.scoring import display
from diacritizer.scoring.alignment import Alignment, TooLongToAlign
from diacritizer.scoring.mlf import align_mlfs, is_mlf, parse_mlf
from diacritizer.scoring.score import MLF_SIGNATURE, Score, score


@click.command("score")
@click.argument("gold", type=options.INPUT_FILE)
@click.argument("predicted", type=options.INPUT_FILE, default="-")
@options.relaxed
@click.option("--diff", is_flag=True, help="List each wrong word and letter, endings and stems apart.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as one JSON object.")
@options.format
@options.fields
@options.encoding
def command(
    gold: Path,
    predicted: Path,
    relaxed: bool,
    diff: bool,
    as_json: bool,
    format: str | None,
    fields: tuple[str, ...],
    encoding: str,
) -> None:
    """Score diacritized text against the gold, or one HTK label file against another.

    Without PREDICTED, reads it from standard input. Of two documents, such as .docx files, the prose is scored.

    \b
    Example:
      diacritizer strip gold.txt | diacritizer apply | diacritizer score gold.txt --diff
    """
    # A pipe has no name, and holds what the gold holds.
    predicted_format = choose_format(format, gold).name if predicted == STANDARD else format
    gold_text = _read_prose(gold, ReadOptions(fields, wrapped=False, format=format), encoding)
    predicted_text = _read_prose(predicted, ReadOptions(fields, wrapped=False, format=predicted_format), encoding)
    if not (is_mlf(gold_text) or is_mlf(predicted_text)):
        _print_score(score(gold_text, predicted_text, relaxed), diff, as_json)
    elif relaxed or diff:
        raise click.UsageError("--relaxed and --diff need diacritized text, not label files.")
    else:
        # HTK cannot read UTF-16 or a byte-order mark, so the bytes that it escaped were not in such an encoding.
        escapes = encoding if "a".encode(encoding) == b"a" else "utf-8"
        reference, output = parse_mlf(gold_text, str(gold), escapes), parse_mlf(predicted_text, str(predicted), escapes)
        _print_alignment(align_mlfs(reference, output), as_json)


def _read_prose(path: Path, reading: ReadOptions, encoding: str) -> str:
    """Plain text as it is, so that its lines keep their numbers, and any other format with a passage on each line."""
    with open_input(path) as content:
        document = Document(content, path, reading, encoding, careful=False)
        if document.format is PLAIN_TEXT:
            return "".join(stretch.source for stretch in document.stretches()).removeprefix(BYTE_ORDER_MARK)
        return join_lines(passages_of(document.stretches()))


def _print_score(result: Score, diff: bool, as_json: bool) -> None:
    for note in result.notes:
        say(note)
    try:
        summary = [result.alignment.summary()]
    except TooLongToAlign as error:
        say(f"No correction rate. {error}")
        summary = []
    figures = result.as_dict() | {"der_interval": result.interval("der"), "wer_interval": result.interval("wer")}
    if as_json:
        mistakes = [vars(mistake) | {"category": mistake.category} for mistake in result.mistakes] if diff else None
        click.echo(json.dumps(figures | ({"mistakes": mistakes} if diff else {}), ensure_ascii=False, indent=2))
        return
    intervals = "95% intervals: DER {:.2f} to {:.2f}, WER {:.2f} to {:.2f}".format(
        *figures["der_interval"], *figures["wer_interval"]
    )
    listed = display.diff_lines(result.mistakes) if diff else []
    click.echo("\n".join([*listed, display.score_text(figures), intervals, *summary, result.signature]))


def _print_alignment(alignment: Alignment, as_json: bool) -> None:
    for note in alignment.notes:
        say(note)
    figures = {metric: tally.percent for metric, tally in alignment.tallies.items()}
    click.echo(
        json.dumps(figures | {"signature": MLF_SIGNATURE}, indent=2)
        if as_json
        else f"{alignment.summary()}\n{MLF_SIGNATURE}"
    )
