from pathlib import Path

import click

from diacritizer.cli import options
from diacritizer.display.progress import say
from diacritizer.display.tables import FORMATS
from diacritizer.files import open_output, read_text
from diacritizer.runs import compare


@click.command("compare")
@click.argument("runs", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--gold", type=options.INPUT_FILE, help="The marked text for output files, if no run supplies it.")
@click.option("--part", type=click.Choice(["dev", "test"]), help="By default test, if every run has it.")
@options.relaxed
@click.option("--format", "style", type=click.Choice(list(FORMATS)), default="text", help="The tables' format.")
@options.output
@options.encoding
def command(
    runs: tuple[Path, ...],
    gold: Path | None,
    part: str | None,
    relaxed: bool,
    style: str,
    output: Path | None,
    encoding: str,
) -> None:
    """Rank runs, with intervals and paired significance.

    Each of RUNS is a run's folder, a folder of runs, or a file of another system's output.

    \b
    Example:
      diacritizer compare output/moumen-gru output/moumen-lstm --format markdown
    """
    with open_output(output, [*runs, *filter(None, [gold])]) as stream:
        comparison = compare(runs, read_text(gold, encoding) if gold else None, part, relaxed, encoding)
        for entry in comparison.entries:
            for note in entry.score.notes:
                say(f"{entry.name}: {note}")
        report = comparison.format(style)
        stream.write(f"{report}\n".encode(errors="backslashreplace"))  # a run's name need not be valid Unicode
