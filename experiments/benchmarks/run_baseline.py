"""Run another diacritizer as a filter, on one thread: `python run_baseline.py NAME < bare > marked`.

The baselines live in an environment of their own, so this file imports nothing of ours.
"""

import os
import sys
from collections.abc import Callable
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # onnxruntime reads it as it is imported

import onnxruntime


class OneThreadSession(onnxruntime.InferenceSession):
    """Neither baseline has a setting for threads, and onnxruntime takes every core by default."""

    def __init__(self, model: Any, sess_options: Any = None, **others: Any) -> None:
        options = sess_options or onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        super().__init__(model, options, **others)


def load(name: str) -> Callable[[str], str]:
    onnxruntime.InferenceSession = OneThreadSession
    if name == "libtashkeel":
        from piper.tashkeel import TashkeelDiacritizer

        return TashkeelDiacritizer()
    from text2tashkeel import Diacritizer

    return {"text2tashkeel": Diacritizer, "text2tashkeel-small": lambda: Diacritizer("rawi-v2-int8")}[name]()


def main() -> None:
    diacritize = load(sys.argv[1])
    for line in sys.stdin.buffer:
        sys.stdout.buffer.write(diacritize(line.decode().rstrip("\n")).encode() + b"\n")


if __name__ == "__main__":
    main()
