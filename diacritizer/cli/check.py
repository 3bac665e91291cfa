from pathlib import Path

import click

from diacritizer.runs.folder import open_run, runs_within


@click.command("check")
@click.argument("runs", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
def command(runs: tuple[Path, ...]) -> None:
    """Check stored runs: their checksums, and their scores against their predictions.

    Each of RUNS is a run's folder, or a folder of runs.

    \b
    Example:
      diacritizer check output/moumen-gru
    """
    for folder in (folder for given in runs for folder in runs_within(given)):
        run = open_run(folder)
        run.check()
        click.echo(f"{folder}: all {len(run.record['files'])} files and all scores are as recorded.")
