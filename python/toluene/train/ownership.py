"""Makes sure that a run replaces only files that it made, and none that it reads."""

import filecmp
from collections.abc import Iterable
from pathlib import Path

from .._files import check_apart, check_writable
from .._runs import RunError
from .files import load_network
from .run import Run


def check_outputs(run: Run, saved: Run | None, inputs: Iterable[Path]) -> None:
    """`saved` is what the folder's checkpoint holds, if it has one."""
    outputs = existing_outputs(run)
    check_apart(inputs, outputs)
    for path in outputs:
        if saved is None or not is_made_by(saved, path):
            raise RunError(
                f"the run would replace '{path}', which it did not make; "
                "move that away, or use another folder"
            )
    # The next round has left nothing behind, so its paths test only their folders.
    for path in [*run.rewritten_files(), *run.files_of_round(len(run.rounds) + 1)]:
        check_writable(path)


def existing_outputs(run: Run) -> list[Path]:
    """What is already there of the files that this round and later ones write."""
    outputs = [path for path in run.rewritten_files() if path.exists()]
    for first in run.files_of_round(0):
        numbered = (path for path in first.parent.glob(f"*{first.suffix}") if path.stem.isdecimal())
        outputs += sorted(path for path in numbered if int(path.stem) >= len(run.rounds))
    return outputs


def is_made_by(run: Run, path: Path) -> bool:
    if path == run.latest:
        # A run that was killed between its checkpoint and its export is a round behind here.
        behind = run.rounds[-1].samples if run.rounds else 0
        return load_network(path)[1] in (run.learner.samples, run.learner.samples - behind)
    if path == run.best:
        rated = (run.snapshot(done.number) for done in run.rounds)
        return any(one.exists() and filecmp.cmp(one, path, shallow=False) for one in rated)
    is_left_over = path in run.files_of_round(len(run.rounds)) and not path.is_symlink()
    return is_left_over or path in run.rewritten_files()
