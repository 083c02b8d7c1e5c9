"""The manual's commands run, its links lead somewhere, and the names in it exist."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from extract import PAGES, ROOT, snippets

PROGRAM = os.environ.get("BYWAY", str(ROOT / "build" / "byway"))
ALL_PAGES = [*PAGES, ROOT / "CONTRIBUTING.md"]


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class PagesTest(unittest.TestCase):
    def test_commands_run_after_the_demo(self) -> None:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            shutil.copytree(ROOT / "demo", folder / "demo")
            subprocess.run(["demo/run", PROGRAM, "build/demo"], cwd=folder, capture_output=True, check=True)
            ((_, _, world),) = snippets(ROOT / "docs" / "worlds.md", "json")
            (folder / "yard.json").write_text(world)
            text = "\n".join(page.read_text("utf-8") for page in PAGES)
            commands = re.findall(r"^    (?:build/)?byway (.*)", text, re.MULTILINE)
            self.assertGreater(len(commands), 10)
            for command in commands:
                with self.subTest(command):
                    words = [PROGRAM, *shlex.split(command, comments=True)]
                    done = subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False)
                    self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_links_lead_somewhere(self) -> None:
        for page in ALL_PAGES:
            for path, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))

    def test_names_are_in_the_api(self) -> None:
        headers = " ".join(header.read_text("utf-8") for header in (ROOT / "include" / "byway").iterdir())
        known = set(re.findall(r"\w+", headers))
        for page in ALL_PAGES:
            names = set(re.findall(r"\b(?:bw|BW)_\w*[^\W_]\b", page.read_text("utf-8")))
            self.assertEqual(names - known, set(), page.name)

    def test_the_readme_lists_every_page(self) -> None:
        listed = set(re.findall(r"\(docs/([\w-]+\.md)", (ROOT / "README.md").read_text("utf-8")))
        self.assertEqual(listed, {page.name for page in (ROOT / "docs").glob("*.md")})
