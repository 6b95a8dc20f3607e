"""Matches between GTP engines."""

import json
from collections.abc import Sequence
from os import PathLike
from typing import Any

from . import _native
from ._native import Stop


def play_match(
    folder: str | PathLike[str],
    engines: Sequence[str],
    *,
    sizes: Sequence[int | tuple[int, int] | str] = (11,),
    games: int | None = None,
    setup: Sequence[str] = (),
    openings: str | PathLike[str] | None = None,
    swap: bool = False,
    clock: str | None = None,
    concurrency: int = 1,
    stop: Stop | None = None,
) -> dict[str, Any]:
    """Plays or resumes a match in `folder`, and returns what `toluene match --json` prints.

    `engines` are command lines. The other arguments are the keys of an event file.
    """
    summary = _native.play_match(
        folder, engines, sizes, games, setup, openings, swap, clock, concurrency, stop
    )
    return dict(json.loads(summary))
