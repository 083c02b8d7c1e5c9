import os

import byway
import pytest
import scenes

os.environ["MPLBACKEND"] = "agg"


@pytest.fixture
def ring():
    return byway.Mesh(scenes.ring())


@pytest.fixture
def maze():
    return byway.Mesh(scenes.pillars(10, seed=1))
