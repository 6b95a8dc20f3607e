import os
from pathlib import Path

import pytest

from toluene_train.engine import Engine

REPOSITORY = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def engine():
    program = os.environ.get("TOLUENE", REPOSITORY / "target" / "debug" / "toluene")
    return Engine(str(program), threads=1)


@pytest.fixture(scope="session")
def fixtures():
    return REPOSITORY / "tests" / "fixtures"


@pytest.fixture(scope="session")
def shipped():
    return REPOSITORY / "nets" / "default.safetensors"
