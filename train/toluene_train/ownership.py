"""Makes sure that a run replaces only files that it made, and none that it reads."""

from collections.abc import Iterable
from pathlib import Path

from .engine import TrainingError
from .files import load_network
from .outputs import check_writable
from .run import Run


def check_outputs(run: Run, saved: Run | None, inputs: Iterable[Path]) -> None:
    """`saved` is what the folder's checkpoint holds, if it has one."""
    outputs = existing_outputs(run)
    for path in inputs:
        if path.exists() and any(map(path.samefile, filter(Path.exists, outputs))):
            raise TrainingError(f"the run would replace its input '{path}'; give it a copy")
    for path in outputs:
        if saved is None or not is_made_by(saved, path):
            raise TrainingError(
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
    is_left_over = path in run.files_of_round(len(run.rounds)) and not path.is_symlink()
    return is_left_over or path in run.rewritten_files()
