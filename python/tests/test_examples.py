import functools
import inspect
import re
import runpy
import shutil
import subprocess
import sys

import byway
import distributed
import programs
import pytest
import scenes

EXAMPLES = scenes.ROOT / "python" / "examples"


@pytest.mark.parametrize("name", sorted(path.name for path in EXAMPLES.glob("*.py")))
def test_an_example_runs(name, monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(sys, "argv", [name, str(tmp_path / "picture.png")])
    runpy.run_path(EXAMPLES / name, run_name="__main__")
    assert capsys.readouterr().out


def test_pynavmesh_runs_its_example_too():
    subprocess.run([programs.REAL_PYTHON, "-I", EXAMPLES / "pynavmesh_program.py"], check=True, timeout=120)


def test_the_manual_runs(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(scenes.ROOT / "demo", "demo")
    for name in ("level.obj", "world.obj"):
        byway.Mesh(scenes.square(20)).save(name)
    small = {"host": "127.0.0.1", "protocol": "tcp", "processes": False, "n_workers": 1, "dashboard_address": None}
    monkeypatch.setattr(distributed, "Client", functools.partial(distributed.Client, **small))
    names = {}
    for page in [scenes.ROOT / "README.md", *sorted((scenes.ROOT / "docs").glob("*.md"))]:
        exec("\n".join(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)), names)
    assert names["ticket"].path
    assert list((tmp_path / "bake-cache").iterdir())


def test_all_that_is_public_has_a_docstring():
    public = [getattr(byway, name) for name in byway.__all__]
    classes = [value for value in public if inspect.isclass(value)]
    members = [
        member
        for value in classes
        for name, member in inspect.getmembers(value, lambda m: inspect.isfunction(m) or isinstance(m, property))
        if not name.startswith("_")
    ]
    assert [value for value in (*filter(inspect.isfunction, public), *classes, *members) if not value.__doc__] == []
