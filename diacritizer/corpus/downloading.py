"""Download one file, through a busy host and a poor connection.

The retries of pooch ignore Retry-After, and those of urllib3 end once the body begins, so the loop is ours.
"""

import os
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

import pooch
import requests
from urllib3.exceptions import InvalidHeader, MaxRetryError
from urllib3.util import Retry

from diacritizer.display.progress import say

_RETRIES = 7
_RETRIES_IF_UNREACHABLE = 2  # most likely the machine is offline
_LONGEST_WAIT_SECONDS = 600


def download(url: str, path: Path) -> None:
    """Write `url` to `path`. A failure that may pass is retried after 1, 2, 4... seconds, or later if the host asks.

    Raises OSError for the last failure, which `cause_of` describes.
    """
    for retries in count():
        try:
            pooch.HTTPDownloader(progressbar=os.isatty(2), timeout=60)(url, str(path), None)
            return
        except requests.RequestException as error:
            wait = max(2**retries, _retry_after(error))
            if retries >= _retries_for(error) or wait > _LONGEST_WAIT_SECONDS:
                raise
            say(f"The download failed ({cause_of(error)}). Trying again in {wait:.0f} s.")
            time.sleep(wait)


def cause_of(error: Exception) -> str:
    """Why a download failed, in a few words."""
    if not isinstance(error, requests.RequestException):
        return getattr(error, "strerror", None) or type(error).__name__
    if isinstance(error, requests.exceptions.SSLError):
        return "the secure connection failed"
    if error.response is None:
        return "the host cannot be reached" if _is_unreachable(error) else "the connection was cut"
    wait = _retry_after(error)
    request = f", and the host asks to wait {wait / 60:.0f} minutes" if wait > _LONGEST_WAIT_SECONDS else ""
    return f"HTTP {error.response.status_code}{request}"


def _retries_for(error: requests.RequestException) -> int:
    if error.response is not None:
        return _RETRIES if error.response.status_code in (408, 429) or error.response.status_code >= 500 else 0
    return _RETRIES_IF_UNREACHABLE if _is_unreachable(error) else _RETRIES


def _is_unreachable(error: requests.RequestException) -> bool:
    """requests wraps this error only when no connection was made."""
    return bool(error.args) and isinstance(error.args[0], MaxRetryError)


def _retry_after(error: requests.RequestException) -> float:
    """The seconds that the host asks us to wait, or 0."""
    if error.response is not None:
        with suppress(InvalidHeader, ValueError, OverflowError):
            return Retry().get_retry_after(error.response.raw) or 0
    return 0
