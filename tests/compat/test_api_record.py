"""The comparison with the record must catch each kind of break, and let each kind of addition through."""

import contextlib
import io
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import c_api
import check
import program_api
import python_api
import typescript_api
from record import Judge, Record, breaks, parse, text_of

HEADER = """#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#define BW_NONE 7
#define BW_VERSION_MINOR 1
typedef enum bw_color { BW_RED, BW_BLUE } bw_color;
typedef void bw_hook(int a);
typedef struct bw_vec3 { double x, y; } bw_vec3;
typedef struct bw_hit { int status; } bw_hit;
typedef struct bw_link { double a, b; } bw_link;
typedef struct bw_a_def { size_t size; bool flag; } bw_a_def;
typedef struct bw_b_def { size_t size; float speed; } bw_b_def;
typedef struct bw_shape { int kind; const void *reserved[4]; } bw_shape;
void bw_walk(bw_vec3 from, bw_vec3 to);
void bw_run(const bw_shape *shape);
void bw_rest(void);
"""
PYTHON = """__all__ = ["Mesh", "Pair", "Kind", "bake", "load", "save", "draw"]
class _Base:
    def close(self): ...
class Mesh(_Base):
    def find(self, start, goal, *, snap=2): ...
    @property
    def area(self): ...
    def _inner(self, a): ...
class Pair(NamedTuple):
    a: int
class Kind(enum.IntEnum):
    RED = lib.BW_RED
def bake(level, size=1): ...
def load(path): ...
def save(path): ...
def draw(what): ...
"""
TYPESCRIPT = """type Inner = 'red' | 'blue';
export interface Options { snap?: number; tags?: string }
export interface Hit { color: Inner }
export class Mesh {
  find(start: number, goal: number): Hit { throw 0; }
  ground(radius = 0): void {}
  /** @internal */
  live(): void {}
}
export function bake(level: string): void {}
export function load(path: string): void {}
"""
PROGRAM = """command path: MESH
    --snap: DISTANCE, default 2
    --view: plan|oblique
    --json: flag
output of info: exit 0
    .area: number
"""


class RecordTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)
        return self.folder / name

    def read(self, part: str, source: str) -> Record:
        """It goes through the text, as the committed record does."""
        if part == "c":
            record = c_api.read(self.write("byway/byway.h", source).parents[1], None)
        elif part == "python":
            record = python_api.read(self.write("package.py", source).parent)
        elif part == "typescript":
            self.write("tsconfig.json", '{"compilerOptions": {"strict": true, "lib": ["es5"], "types": []}}')
            record = typescript_api.read(self.write("index.ts", source))
        else:
            record = parse(source)
        return parse(text_of(record, part))

    def changed(self, source: str, changes: list[tuple[str, str]]) -> str:
        for old, new in changes:
            self.assertIn(old, source)
            source = source.replace(old, new)
        return source

    def judge(
        self, part: str, judge: Judge, source: str, harmless: list[tuple[str, str]], harmful: dict[str, tuple[str, str]]
    ) -> None:
        """Each harmful change must cause a complaint that has its key."""
        old, grown = self.read(part, source), self.read(part, self.changed(source, harmless))
        self.assertNotEqual(old, grown)
        self.assertEqual(breaks(old, grown, judge), [])
        faults = "\n".join(breaks(old, self.read(part, self.changed(source, list(harmful.values()))), judge))
        for complaint in harmful:
            self.assertIn(complaint, faults)

    def test_c(self) -> None:
        harmless = [
            ("MINOR 1", "MINOR 2"),
            ("BW_BLUE", "BW_BLUE, BW_GREEN"),
            ("int status;", "int status; int more;"),
            ("bool flag;", "bool flag; double more;"),
            ("const void *reserved[4]", "const char *name; const void *reserved[3]"),
            ("bw_vec3 from", "bw_vec3 start"),
            ("void bw_rest(void);", "void bw_rest(void); void bw_jump(void);"),
        ]
        harmful = {
            "macro BW_NONE": ("NONE 7", "NONE 8"),
            "BW_BLUE was `1`": ("BW_RED, ", "BW_RED, BW_GREEN, "),
            "type bw_hook": ("int a", "long long a"),
            "cannot take z": ("x, y;", "x, y, z;"),
            "bw_link: a was": ("a, b;", "b, a;"),
            "bw_hit: status is gone": ("int status;", "int state;"),
            "more lies among the old fields or in their padding": ("bool flag;", "bool flag, more;"),
            "speed was `float": ("float speed", "int speed"),
            "bw_shape: it was `reserved, size 40/20": (
                "const void *reserved",
                "const char *name; const void *reserved",
            ),
            "function bw_walk": ("from, bw_vec3 to", "to, bw_vec3 from"),
            "function bw_run": ("const bw_shape *shape", "bw_shape *shape"),
            "function bw_rest is gone": ("void bw_rest(void);", ""),
        }
        self.judge("c", c_api.judge, HEADER, harmless, harmful)

    def test_a_default_is_kept(self) -> None:
        old = "struct bw_a_def: sized, size 16/16, align 8/8\n    speed: double at 8/8, default 1.4"
        self.assertIn("default 2", breaks(parse(old), parse(old.replace("1.4", "2")), c_api.judge)[0])

    def test_a_struct_must_have_a_way_to_grow_or_be_final(self) -> None:
        with self.assertRaisesRegex(SystemExit, "bw_new needs a `size`"):
            self.read("c", HEADER + "typedef struct bw_new { int a; } bw_new;")
        with self.assertRaisesRegex(SystemExit, "bw_c_def has a bw_a_def by value"):
            self.read("c", HEADER + "typedef struct bw_c_def { size_t size; bw_a_def a; } bw_c_def;")

    def test_python(self) -> None:
        harmless = [
            ("*, snap=2", "via=None, *, margin=0, snap=2"),
            ("_inner(self, a)", "_other(self)"),
            ("def load(path)", "def load(path: str = '', *, format=None)"),
            ("    RED =", "    BLUE = lib.BW_BLUE\n    RED ="),
        ]
        harmful = {
            "close is gone": ("Mesh(_Base)", "Mesh"),
            "find was": ("start, goal", "goal, start"),
            "area was `attribute`": ("    @property\n", ""),
            "users unpack it": ("a: int", "a: int\n    b: int = 0"),
            "RED was": ("lib.BW_RED", "lib.BW_BLUE"),
            "function bake": ("size=1", "size=2"),
            "function load": ("load(path)", "load(path, *, format)"),
            "function save": ("save(path)", "save(file)"),
            "function draw is gone": (', "draw"', ""),
        }
        self.judge("python", python_api.judge, PYTHON, harmless, harmful)

    @unittest.skipUnless((check.ROOT / "web/node_modules/typescript").exists(), "make web installs the compiler")
    def test_typescript(self) -> None:
        harmless = [
            ("type Inner = 'red'", "export type Inner = 'green' | 'red'"),
            ("tags?: string", "tags?: string | number[]; margin?: number"),
            ("color: Inner", "color: Inner; tag: number"),
            ("goal: number", "to: number, options?: Options"),
            ("live()", "dead()"),
        ]
        harmful = {
            'or "blue" is gone': ("'blue'", "'green'"),
            "margin is new, and not optional": ("tags?: string", "tags?: string; margin: number"),
            "snap was": ("snap?", "snap"),
            "find was": ("start: number, goal: number", "goal: number, start: number"),
            "ground was": ("radius = 0", "radius = 1"),
            "value bake": ("level: string", "level: string, size: number"),
            "value load is gone": ("export function load", "function load"),
        }
        self.judge("typescript", typescript_api.judge, TYPESCRIPT, harmless, harmful)

    def test_the_program(self) -> None:
        harmless = [("plan|", "auto|plan|"), ("    .area", "    .tiles: number\n    .area")]
        harmful = {
            "--snap was": ("default 2", "default 3"),
            "--view was": ("plan|oblique", "plan"),
            "--json is gone": ("--json", "--yaml"),
            "it was `exit 0`": ("exit 0", "exit 1"),
            ".area was": ("number", "text"),
        }
        self.judge("program", program_api.judge, PROGRAM, harmless, harmful)

    def test_only_an_addition_can_be_recorded(self) -> None:
        file, grown = self.write("program.txt", PROGRAM), PROGRAM + "command new\n"
        with contextlib.redirect_stdout(io.StringIO()):
            self.assertEqual(check.compare(file, PROGRAM, program_api.judge, renews=False), check.CURRENT)
            self.assertEqual(check.compare(file, grown, program_api.judge, renews=False), check.OUTDATED)
            self.assertEqual(file.read_text(), PROGRAM)
            self.assertEqual(check.compare(file, grown, program_api.judge, renews=True), check.CURRENT)
            self.assertEqual(check.compare(file, PROGRAM, program_api.judge, renews=True), check.BROKEN)
        self.assertEqual(file.read_text(), grown)

    def test_the_headers_compile_as_c99_and_as_cpp11(self) -> None:
        include = check.ROOT / "include"
        for compiler in filter(shutil.which, ("clang", "gcc")):
            for language in ("-xc", "-std=c99"), ("-xc++", "-std=c++11"):
                strict = "-fsyntax-only", "-pedantic-errors", "-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Werror"
                subprocess.run(
                    [compiler, *language, *strict, "-", f"-I{include}"], input=b"#include <byway/byway.h>\n", check=True
                )
