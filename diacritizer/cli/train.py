import re
from pathlib import Path

import click

from diacritizer.cli import options
from diacritizer.display import tables
from diacritizer.display.progress import say
from diacritizer.runs import read_settings, train_run
from diacritizer.runs.training import summary_tables, train_sweep


def _device(context: click.Context, option: click.Parameter, name: str) -> str:
    if not re.fullmatch(r"cpu|cuda\d*|opencl\d+:\d+", name):
        raise click.BadParameter(f"{name!r} is not cpu, cuda, cudaN or openclP:D.")
    return name


@click.command("train")
@click.argument("settings", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "-o", "--output", type=options.NEW_FOLDER, help="The run's folder. By default, output/ and the file's name."
)
@click.option(
    "--device",
    default="cpu",
    metavar="NAME",
    callback=_device,
    help="Where to train a network: cpu, cuda, cuda1 (a second card) or opencl0:0 (platform 0, device 0).",
)
@click.option("--resume", is_flag=True, help="Go on with a stopped run, and skip a finished one.")
def command(settings: Path, output: Path | None, device: str, resume: bool) -> None:
    """Train a network, an HMM or a sweep of them, from a TOML file.

    \b
    Example, with a file mine.toml that holds these two lines:
      [data]
      train = "my-marked-text.txt"
    \b
      diacritizer train mine.toml
      diacritizer apply --model output/mine story.txt
    """
    folder = output or Path("output", settings.stem)
    runs = read_settings(settings)
    if "" in runs:
        summaries = summary_tables([train_run(runs[""], folder, device, resume)])
    else:
        summaries = train_sweep(runs, folder, device, resume)
    say(f"The results are in {folder}.")
    click.echo("\n\n".join(map(tables.plain, summaries)))
