"""What the trainer's and the cluster driver's commands have in common."""

import argparse
import signal
import sys
from collections.abc import Callable


class RunError(Exception):
    """A fault that the user can mend."""


def count(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def run_command(name: str, work: Callable[[], object], resumes: bool = True) -> None:
    """Does `work`, and ends with a message after an error, Ctrl-C, SIGTERM or SIGHUP."""
    for number in signal.Signals:
        # A signal that is ignored, as SIGHUP is under `nohup`, stays ignored.
        if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    try:
        work()
    except (OSError, RunError, ValueError) as error:
        sys.exit(f"{name}: {error}")
    except KeyboardInterrupt:
        sys.exit(f"{name}: interrupted" + ("; the same command resumes" if resumes else ""))
