import pytest

import evogait
from tests.files.support import load


@pytest.fixture(scope="session")
def clean(tmp_path_factory):
    return load(tmp_path_factory.mktemp("clean"))


@pytest.fixture(scope="session")
def champion_text(clean, tmp_path_factory):
    run = evogait.evolve(clean, out=tmp_path_factory.mktemp("champion"), audit=False)
    return (run.folder / "champion.json").read_text("utf-8")
