"""The manual page and the completions, against what the program's help says. zsh and fish are tried if installed."""

import re
import shutil
import subprocess
import unittest
from pathlib import Path

from program import PROGRAM, ProgramTest

MANUAL = Path(PROGRAM).resolve().parent / "manual"

# Each prints, a word a line, what its shell offers at the end of the line that it is given.
BASH = """source "$1"; read -ra COMP_WORDS <<<"$2"; [[ $2 == *' ' ]] && COMP_WORDS+=('')
COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _byway byway "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
printf '%s\n' "${COMPREPLY[@]}"
"""
FISH = "source $argv[1]; complete --do-complete $argv[2] | cut -f 1"
# zsh completes only in a terminal. This types the line and a tab into one, and prints what the line has become.
ZSH = """zmodload zsh/zpty; zpty shell zsh -fi
zpty -w shell "autoload compinit; compinit -D -u; _byway() { source ${(q)1} }; compdef _byway byway; echo set''up"
zpty -r shell seen '*setup*'
shift
zpty -w shell 'byway() { echo "<""<$*>"">" }'
for line; do zpty -w shell "$line"$'\t'; zpty -r shell seen '*>>*'; print -r -- "${${seen##*<<}%%>>*}"; done
"""


class ManualTest(ProgramTest):
    def options(self) -> dict[str, set[str]]:
        commands = re.findall(r"^  (\w+)  +[A-Z]", self.call("--help").stdout, re.MULTILINE)
        self.assertIn("bake", commands)
        return {c: set(re.findall(r"^  (-[\w-]+)", self.call([c, "--help"]).stdout, re.MULTILINE)) for c in commands}

    def output(self, *command: str) -> str:
        environment = {"HOME": str(self.folder), "PATH": "/usr/bin:/bin", "TERM": "dumb"}
        return subprocess.run(
            command, cwd=self.folder, env=environment, capture_output=True, text=True, timeout=60, check=True
        ).stdout

    def offered(self, shell: str, line: str) -> set[str]:
        script = ["--no-config", "-c", FISH] if shell == "fish" else ["-c", BASH, shell]
        return set(self.output(shutil.which(shell) or shell, *script, str(MANUAL / f"byway.{shell}"), line).split())

    def check_completion(self, shell: str) -> None:
        options = self.options()
        self.assertLessEqual(set(options), self.offered(shell, "byway "))
        self.assertEqual(self.offered(shell, "byway help sim"), {"simulate"})
        for command, names in options.items():
            self.assertEqual(self.offered(shell, f"byway {command} -"), names | {"--help"})
        self.assertEqual(self.offered(shell, "byway info mesh.obj --view "), {"auto", "plan", "oblique"})
        self.assertEqual(self.offered(shell, "byway bake --scale "), set())

    def test_the_page_has_every_command_and_option(self) -> None:
        sections = (MANUAL / "byway.1").read_text().replace("\\-", "-").split("\n.SS byway ")[1:]
        found = {text.split()[0]: set(re.findall(r"^\\fB(-[\w-]+)", text, re.MULTILINE)) for text in sections}
        self.assertEqual(found, self.options())
        self.assertIn("walls and ledges (default 0.6)", sections[0])

    def test_bash(self) -> None:
        self.check_completion("bash")

    @unittest.skipUnless(shutil.which("fish"), "fish is not installed")
    def test_fish(self) -> None:
        self.check_completion("fish")
        self.assertEqual(self.offered("fish", "byway path --world me"), {"mesh.obj"})

    @unittest.skipUnless(shutil.which("zsh"), "zsh is not installed")
    def test_zsh(self) -> None:
        lines = {"sim": "simulate", "info me": "info mesh.obj", "info --view ob": "info --view oblique"}
        lines |= {f"{command} --he": f"{command} --help" for command in ("bake", "path", "simulate")}
        lines["bake --agent-max-c"] = "bake --agent-max-climb"
        typed = (f"byway {line}" for line in lines)
        became = self.output(shutil.which("zsh") or "zsh", "-fc", ZSH, "zsh", str(MANUAL / "byway.zsh"), *typed)
        self.assertEqual([line.rstrip("=") for line in became.splitlines()], list(lines.values()))
