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


@pytest.fixture
def field():
    return byway.Mesh(scenes.square(10))


@pytest.fixture
def islands():
    return byway.Mesh(scenes.joined(scenes.square(), scenes.square(x=20)))
