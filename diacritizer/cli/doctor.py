import click

from diacritizer.neural import requirements
from diacritizer.runs.provenance import hardware


@click.command("doctor")
def command() -> None:
    """Report what this machine has for training, and how to get what it lacks.

    Applying and scoring need none of it.

    \b
    Example:
      diacritizer doctor
    """
    for finding in requirements.all_findings(hardware()["vector_instructions"]):
        click.echo(f"{'lacks' if finding.remedy else 'ok':<6}{finding.subject:<21}{finding.detail}")
        if finding.remedy:
            click.echo(f"{'':<27}{finding.remedy}")
