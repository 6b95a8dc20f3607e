"""Play self-play games, into shards that the trainer reads."""

import argparse
from pathlib import Path

from .._files import write_atomically
from .._runs import count
from .flags import refuse
from .folder import SHARDS, open_folder
from .job import Job, network
from .pool import Pool

ENGINE_COMMAND = "selfplay"
EXAMPLE = "--dir games --shards 500 --games 200 --sizes 9,11:4 --net latest.safetensors"
OUTPUT = "shard.safetensors"
SEED_BITS = 32


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--shards", type=count, required=True, metavar="N", help="each has --games games")
    add("--seed", type=int, default=0, metavar="N", help="runs with other seeds share no game")
    add("--net", type=Path, metavar="FILE", help="the network, which is sent to the workers")


def run(options: argparse.Namespace, flags: list[str], pool: Pool[Path]) -> str:
    refuse(flags, "--out", "--sgf")
    net_flags, inputs = network(options.net)
    settings = {"command": "selfplay", "flags": flags, "--seed": options.seed}

    def job(number: int) -> Job:
        seed = ((options.seed << SEED_BITS) + number) % 2**64
        command = ["selfplay", "--quiet", "--out", OUTPUT, "--seed", seed, *net_flags, *flags]
        return Job([command], inputs, [OUTPUT])

    with open_folder(options.dir, settings, inputs) as folder:
        paths = [folder.path / SHARDS / f"{n:05}.safetensors" for n in range(options.shards)]
        missing = [number for number, path in enumerate(paths) if not path.exists()]
        jobs = ((paths[number], job(number)) for number in missing)
        finished = pool.run(lambda: next(jobs, None))
        for done, (path, files) in enumerate(finished, len(paths) - len(missing) + 1):
            write_atomically(path, files[OUTPUT])
            pool.progress(f"{done} of {len(paths)} shards")
    return f"{len(paths)} shards are in {folder.path / SHARDS}, {len(missing)} of them new\n"
