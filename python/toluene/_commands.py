"""The commands that the package installs."""

import importlib
import signal
import sys

from . import _native

# The words that start the `toluene` command of this very package. With `-P`, a folder named
# `toluene` in the working directory cannot take its place.
PROGRAM = [sys.executable, "-P", "-m", "toluene"]


def toluene() -> None:
    # Python's handler would only note Ctrl-C, and no Python code runs until the command ends.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.main(PROGRAM, sys.argv[1:]))


def train() -> None:
    _run_extra("train")


def distil() -> None:
    _run_extra("train", "distil")


def cluster() -> None:
    _run_extra("cluster")


def tune() -> None:
    _run_extra("tune")


def _run_extra(extra: str, module: str = "cli") -> None:
    try:
        command = importlib.import_module(f"toluene.{extra}.{module}")
    except ModuleNotFoundError as error:
        sys.exit(f"toluene-{extra}: {error}; install Toluene with its extra, as '.[{extra}]'")
    command.main()
