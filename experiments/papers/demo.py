"""The bundled model at work, and then the whole reproduction in small: `make demo`."""

from dataclasses import replace
from pathlib import Path

import click

from diacritizer import diacritize
from diacritizer.cli.main import run_command
from diacritizer.corpus.sources import DEMO_CORPUS
from diacritizer.display.tables import plain
from diacritizer.runs.settings import DataSettings, RunSettings
from experiments.papers.report import one_test_set
from experiments.papers.reproduce import paper_settings, reproduce

SENTENCES = [
    "ذهب الطالب إلى المكتبة وقرأ كتابا عن تاريخ العلوم.",
    "أعلنت الحكومة خطة جديدة لتطوير التعليم.",
    "انتظر... هل وصل القطار (Express) في 7:30؟",
]
CAVEAT = "These are not the papers' figures: the demo trains small models on little text. Those need `make reproduce`."


def small(settings: RunSettings) -> RunSettings:
    return replace(
        settings,
        data=DataSettings(DEMO_CORPUS, words=(30_000, 3_000, 3_000)),
        network=replace(settings.network, width=settings.network.width // 2),
        training=replace(settings.training, epochs=8, batch_characters=1000),
        hmm=settings.hmm and replace(settings.hmm, sentences=settings.hmm.sentences // 20),
    )


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
def main(folder: Path) -> None:
    click.echo("The bundled model:")
    for sentence in SENTENCES:
        click.echo(f"  {sentence}\n  {diacritize(sentence)}\n")
    findings = reproduce(folder, {name: small(one) for name, one in paper_settings().items()}, "cpu", ["fused"], CAVEAT)
    click.echo(f"\n{plain(one_test_set(findings))}\n\nThe small LSTM that was just trained:")
    click.echo(f"  {diacritize(SENTENCES[1], model=folder / 'runs' / 'lstm')}\n\n{CAVEAT}")


if __name__ == "__main__":
    run_command(main)
