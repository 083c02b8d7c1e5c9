"""Runs the byway program as a user does, in a folder of the test's own."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("BYWAY", str(ROOT / "build" / "byway"))

# An L of three squares, 4 wide, and a fourth square apart.
MESH = """v 0 0 0\nv 0 0 4\nv 4 0 4\nv 4 0 0\nv 8 0 4\nv 8 0 0\nv 0 0 8\nv 4 0 8
v 20 0 0\nv 20 0 4\nv 24 0 4\nv 24 0 0
f 1 2 3 4\nf 4 3 5 6\nf 2 7 8 3\nf 9 10 11 12
"""


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.write("mesh.obj", MESH)

    def write(self, name: str, content: str | bytes) -> str:
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def read(self, name: str) -> str:
        return (self.folder / name).read_text()

    def call(self, words: str | list[str], status: int = 0) -> subprocess.CompletedProcess[str]:
        command = [PROGRAM, *(words.split() if isinstance(words, str) else words)]
        done = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, errors="replace", timeout=60, check=False
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def ask(self, words: str, status: int = 0) -> Any:
        return json.loads(self.call(f"{words} --json", status).stdout)

    def ask_lines(self, words: str) -> list[Any]:
        return [json.loads(line) for line in self.call(f"{words} --json").stdout.splitlines()]

    def refused(self, words: str | list[str], *mentions: str) -> None:
        """Checks the exit status, that one line names the cause, and that no file has changed or appeared."""
        before = {file: file.read_bytes() for file in self.folder.iterdir()}
        done = self.call(words, 2)
        self.assertEqual((done.stdout, done.stderr.count("\n")), ("", 1), done.stderr)
        for mention in mentions:
            self.assertIn(mention, done.stderr)
        self.assertEqual({file: file.read_bytes() for file in self.folder.iterdir()}, before)

    def assert_near(self, actual: list[float], expected: list[float], tolerance: float) -> None:
        for a, b in zip(actual, expected, strict=True):
            self.assertAlmostEqual(a, b, delta=tolerance, msg=f"{actual} is not near {expected}")
