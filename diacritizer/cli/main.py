"""The `diacritizer` command: finds the subcommand, and turns a user's mistake into one line."""

import errno
import importlib
import os
import signal
import stat
import sys
from typing import NoReturn

import click

from diacritizer.errors import DiacritizerError
from diacritizer.version import __version__

COMMANDS = ["apply", "serve", "strip", "buckwalter", "score", "train", "evaluate", "compare", "check", "doctor"]
_ON_WINDOWS = os.name == "nt"


class LazyGroup(click.Group):
    """Imports only the command that is asked for, so that each starts quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        return importlib.import_module(f"diacritizer.cli.{name}").command if name in COMMANDS else None


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="diacritizer")
def commands() -> None:
    """Restore the marks of Arabic text, and train, score and compare the models that do it.

    \b
    Example:
      diacritizer apply story.txt -o marked.txt
    """


def main() -> NoReturn:
    run_command(commands, "diacritizer")


def run_command(command: click.Command, name: str | None = None) -> NoReturn:
    """Run a command as the whole program, and exit. A user's mistake gets one line, and no traceback."""
    _prepare_standard_streams()
    _exit_on_signals()
    try:
        sys.exit(command.main(prog_name=name, standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message(), err=True)
        sys.exit(2)
    except click.UsageError as error:
        _fail(f"{error.format_message()} See `{error.ctx.command_path if error.ctx else 'diacritizer'} --help`.", 2)
    except click.Abort:
        _fail("Interrupted.", 130)
    except DiacritizerError as error:
        _fail(str(error))
    except MemoryError:
        _fail("Out of memory. Try a smaller input, network or batch.")
    except OSError as error:
        reader_left = _is_closed_windows_pipe(error)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exit would try the failed write again
        if reader_left:
            sys.exit(1)
        if error.errno == errno.EBADF:
            _fail("An input or output stream is closed, or open in the wrong direction. Check the redirections.")
        _fail(f"{error.filename or 'Cannot go on'}: {error.strerror or error}.")


def _prepare_standard_streams() -> None:
    """Write UTF-8 in any locale, and give each closed stream a stand-in, so that no file takes its descriptor."""
    # The stand-ins for input and output are open in the wrong direction, so only a command that uses them fails.
    for name, mode, flags in (("stdin", "r", os.O_WRONLY), ("stdout", "w", os.O_RDONLY), ("stderr", "w", os.O_WRONLY)):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, flags), mode))
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]


def _exit_on_signals() -> None:
    """Leave by an exception, so that an unfinished file is removed. A signal that is ignored (nohup) stays so."""

    def leave(number: int, _frame: object) -> NoReturn:
        signal.signal(number, signal.SIG_IGN)  # a closing terminal sends it twice, which would cut the tidying short
        sys.exit(128 + number)

    for name in ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, leave)


def _is_closed_windows_pipe(error: OSError) -> bool:
    """Click ends quietly on EPIPE, but Windows reports a pipe whose reader has left as EINVAL."""
    return (
        _ON_WINDOWS
        and error.errno == errno.EINVAL
        and error.filename is None
        and stat.S_ISFIFO(os.fstat(sys.stdout.fileno()).st_mode)
    )


def _fail(message: str, status: int = 1) -> NoReturn:
    click.echo(f"diacritizer: {' '.join(message.split())}", err=True)
    sys.exit(status)
