"""Runs this machine's `toluene`."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from .._runs import RunError

GUARD = Path(__file__).with_name("guard.py")
POLL_SECONDS = 0.1
# The end of what a failed command printed may hold its results.
QUOTED_BYTES = 4000


def program() -> Path:
    name = os.environ.get("TOLUENE", "toluene")
    # The package's own command is found even if its environment is not activated.
    found = shutil.which(name) or shutil.which(name, path=sysconfig.get_path("scripts"))
    if found is None:
        raise RunError(f"cannot find the program '{name}'; put it on PATH, or set TOLUENE")
    return Path(found).absolute()


def is_out_of_nodes(printed: bytes) -> bool:
    """Whether this is the JSON of a solve that failed only because it had spent its budget."""
    try:
        return bool(json.loads(printed).get("limit") == "nodes")
    except ValueError:
        return False


def version() -> str:
    return run(["--version"]).decode().strip()


def run(
    arguments: Sequence[object],
    folder: Path | None = None,
    is_cancelled: Callable[[], bool] = lambda: False,
    may_run_out: bool = True,
) -> bytes:
    """The standard output of `toluene` with these arguments. No shell sees them."""
    toluene = program()
    command = [sys.executable, "-I", "-S", str(GUARD), str(toluene), *map(str, arguments)]
    # In a match, `--engine toluene` then means this very program.
    search_path = os.pathsep.join([str(toluene.parent), *os.get_exec_path()])
    reader, writer = os.pipe()
    with (
        os.fdopen(reader) as guard_input,
        os.fdopen(writer, "w") as lifeline,
        subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | {"PATH": search_path},
            stdin=guard_input,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        ) as process,
        lifeline,  # Closed before the wait for the process.
    ):
        while not is_cancelled():
            with suppress(subprocess.TimeoutExpired):
                output, errors = process.communicate(timeout=POLL_SECONDS)
                if process.returncode == 0 or (may_run_out and is_out_of_nodes(output)):
                    return output
                cause = errors.decode(errors="replace").strip().removeprefix("toluene: ")
                printed = output[-QUOTED_BYTES:].decode(errors="replace")
                raise RunError(f"toluene {arguments[0]} failed: {cause}\n{printed}".strip())
    raise RunError("cancelled")
