from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def fixtures():
    return REPOSITORY / "tests" / "fixtures"


@pytest.fixture(scope="session")
def shipped():
    return REPOSITORY / "nets" / "default.safetensors"
