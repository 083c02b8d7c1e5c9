"""Recording a simulation."""

import json
import struct
from pathlib import Path

from program import ProgramTest

SCENE = {"agents": [{"position": [0, 0, 0], "goal": [3, 0, 0]}]}


class Record(ProgramTest):
    def test_there_is_a_frame_for_the_start_and_for_each_step(self) -> None:
        self.write("scene.json", json.dumps(SCENE))
        steps = self.ask("simulate scene.json --record walk.byrec")["steps"]
        recording = Path(self.folder, "walk.byrec").read_bytes()
        self.assertEqual(recording[:12], b"\x89BYREC\r\n\x01\0\0\0")
        frames, at = 0, 12
        while at < len(recording):
            frames, at = frames + 1, at + 16 + struct.unpack_from("<Q", recording, at)[0]
        self.assertEqual((frames, at), (steps + 1, len(recording)))

    def test_a_file_that_cannot_be_written_is_refused(self) -> None:
        self.write("scene.json", json.dumps(SCENE))
        self.refused("simulate scene.json --record nowhere/walk.byrec", "walk.byrec")
        self.refused("simulate scene.json --record /dev/full", "/dev/full")
