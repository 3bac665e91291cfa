from pathlib import Path

import click

from diacritizer.cli import options
from diacritizer.display.progress import say
from diacritizer.files import read_text
from diacritizer.runs import evaluate
from diacritizer.scoring.display import score_text


@click.command("evaluate")
@click.argument("gold", type=options.INPUT_FILE)
@click.option("-o", "--output", type=options.NEW_FOLDER, required=True, help="The run's folder.")
@options.model
@click.option("--predicted", type=options.INPUT_FILE, help="Another system's output, to score in place of a model's.")
@options.encoding
def command(gold: Path, output: Path, model: Path | None, predicted: Path | None, encoding: str) -> None:
    """Score a model on marked text, and keep the result as a run.

    \b
    Example:
      diacritizer evaluate gold.txt -o output/bundled
    """
    if model and predicted:
        raise click.UsageError("Give --model or --predicted, not both.")
    run = evaluate(read_text(gold, encoding), output, model, read_text(predicted, encoding) if predicted else None)
    for note in run.score("test").notes:
        say(note)
    figures = run.record["scores"]["test"]["strict"]
    click.echo(f"{score_text(figures)}\n{figures['signature']}")
