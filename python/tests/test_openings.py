import subprocess
import sys

import pytest

import toluene
from toluene.openings import all_openings, even_openings


def command(*words):
    words = [sys.executable, "-m", "toluene.openings", *map(str, words)]
    return subprocess.run(words, capture_output=True, text=True, check=False)


def test_no_two_openings_are_one_position_or_its_half_turn():
    boards = set()
    for moves in (openings := all_openings(5)):
        board = toluene.Game.from_stones(5, moves[::2], moves[1:2], "white").to_array()
        boards |= {board.tobytes(), board[::-1, ::-1].tobytes()}
        pair = toluene.Game.from_stones(5, moves[:1], moves[1:2], "black").to_array() != 0
        assert (pair == pair.T).all()
    assert len(boards) == 2 * len(openings) == 2 * 10 * 23


@pytest.mark.parametrize("simulations", [0, 20])
def test_openings_are_even(simulations):
    network = toluene.Network()
    openings = even_openings(network, 11, 10, seed=1, simulations=simulations)
    win_rates = [network.evaluate(toluene.Game.parse(opening))[0] for opening in openings]
    assert len(set(openings)) == 10 and all(0.35 < one < 0.65 for one in win_rates)


def test_the_command_prints_as_many_as_were_asked_for_or_none():
    assert len(command(7, "--count", 4, "--simulations", 5).stdout.splitlines()) == 4
    refused = command(2)
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "has only 1 such" in refused.stderr
