from pathlib import Path

import click

from diacritizer.runs import open_run


@click.command("check")
@click.argument("runs", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
def command(runs: tuple[Path, ...]) -> None:
    """Check stored runs: their checksums, and their scores against their predictions.

    \b
    Example:
      diacritizer check output/moumen-gru
    """
    for folder in runs:
        run = open_run(folder)
        run.check()
        click.echo(f"{folder}: all {len(run.record['files'])} files and all scores are as recorded.")
