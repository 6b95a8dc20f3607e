"""What the subcommands' flags have in common."""

import argparse
import fcntl
import os
import termios
from collections.abc import Sequence

from .._runs import RunError


def given(options: argparse.Namespace, *names: str) -> list[str]:
    """Those of these flags that the user gave, to be passed on."""
    words = []
    for name in names:
        value = getattr(options, name)
        if value:
            words.append(f"--{name}" if value is True else f"--{name}={value}")
    return words


def refuse(words: Sequence[str], *flags: str) -> None:
    for word in words:
        if (flag := word.partition("=")[0]) in flags:
            raise RunError(f"{flag} cannot be used on a cluster")


def refuse_standard_input() -> None:
    """Engines never see it, and a resumed run could not read it again."""
    try:
        waiting_bytes = fcntl.ioctl(0, termios.FIONREAD, bytes(4))
    except OSError:
        # It is closed, or a device such as /dev/null.
        return
    if any(waiting_bytes) and not os.isatty(0):
        raise RunError(
            "a cluster reads no position from standard input; "
            "give it as arguments or in a file, or add < /dev/null"
        )
