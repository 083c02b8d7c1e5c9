"""A full disk, or a kill, while the program writes a file."""

import json
import resource
import signal
import subprocess

from program import PROGRAM, ProgramTest

SCENE = {"mesh": "mesh.obj", "agents": [{"position": [1, 0, 1], "goal": [7, 0, 3]}]}
ROOM = 40  # bytes, which is less than any of the files needs

# The last word of each is what it writes.
COMMANDS = [
    *(f"convert mesh.obj old.{extension}" for extension in ("byway", "obj", "txt", "bin")),
    "bake mesh.obj -o old.byway",
    "path mesh.obj --from 1,0,1 --to 7,0,3 --svg old.svg",
    "simulate scene.json --svg old.svg",
    "simulate scene.json --trace old.csv",
]


class Saving(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("scene.json", json.dumps(SCENE))

    def run_out_of_room(self, words: str, room: int, *, is_killed: bool) -> subprocess.CompletedProcess[str]:
        """The limit stands in for a full disk. Unless its signal is ignored, it kills in the middle of a write."""

        def limit() -> None:
            signal.signal(signal.SIGXFSZ, signal.SIG_DFL if is_killed else signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        command = [PROGRAM, *words.split()]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False, preexec_fn=limit)
        self.assertEqual(done.returncode, -signal.SIGXFSZ if is_killed else 2, done.stderr)
        return done

    def test_a_full_disk_leaves_the_old_file_and_no_other(self) -> None:
        for words in COMMANDS:
            with self.subTest(words):
                old = self.write(words.split()[-1], "old")
                before = set(self.folder.iterdir())
                self.assertIn(f"{old}: cannot be written", self.run_out_of_room(words, ROOM, is_killed=False).stderr)
                self.assertEqual((self.read(old), set(self.folder.iterdir())), ("old", before))

    def test_a_kill_leaves_the_old_file_and_does_not_hinder_the_next_save(self) -> None:
        for words in COMMANDS:
            with self.subTest(words):
                old = self.write(words.split()[-1], "old")
                self.run_out_of_room(words, ROOM, is_killed=True)
                self.assertEqual(self.read(old), "old")
                self.call(words)
                self.assertGreater((self.folder / old).stat().st_size, ROOM)

    def test_a_recording_replaces_the_old_one_with_its_first_frame_and_keeps_what_fits(self) -> None:
        words = "simulate scene.json --record old.byrec"
        self.call(words)
        whole = (self.folder / "old.byrec").read_bytes()
        for is_killed in (False, True):
            self.write("old.byrec", "old")
            self.run_out_of_room(words, ROOM, is_killed=is_killed)
            self.assertEqual(self.read("old.byrec"), "old")
            self.run_out_of_room(words, len(whole) // 2, is_killed=is_killed)
            self.assertEqual((self.folder / "old.byrec").read_bytes(), whole[: len(whole) // 2])
