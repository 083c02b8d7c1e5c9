"""The API and the ABI of the headers, as clang sees them, and the defaults that the library fills in."""

import ctypes
import json
import re
import struct
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from record import Entry, Record, changes, signature_of

TITLE = "The C API. Sizes, alignments and offsets are in bytes, with pointers of 64 bits / of 32 bits."
TARGETS = "x86_64-unknown-linux-gnu", "wasm32"

# A struct that has neither a `size` at its start nor `reserved` fields must be named here, so that someone decides.
# The library owns these, and hands each out alone, by pointer.
RETURNED = """candidate diagram frame graph hit level_info link loops mesh_info path_list polygon_list polygons
    query_file queue_report recorded_agent recorded_query request_info stamp vertex"""
FINAL = """agent_id allocator bake_advice buffer crossing diagram_edge diagram_site diagram_vertex draw_vertex error
    flock_id level_tile link_id mesh_tile obstacle_id progress request_bounds tag_cost tag_names tag_step tasks
    tile_block tile_grid vec3 vertex_id volume_id"""

NO_PROMISE = re.compile(r"BW_(VERSION_\w+|API|LINKAGE)")
NUMBERS = {"double": "d", "bool": "?", "int32_t": "i", "uint32_t": "I", "uint64_t": "Q", "size_t": "Q"}


class Clang:
    """It needs no system headers, so that every machine gives the same record."""

    def __init__(self, include: Path, scratch: Path) -> None:
        (scratch / "math.h").touch()
        self._options = ["-ffreestanding", "-nostdlibinc", f"-I{include}", f"-I{scratch}", "-xc", "-"]

    def run(self, target: str, *options: str, code: str = "") -> str:
        command, source = ["clang", f"--target={target}", *options, *self._options], "#include <byway/byway.h>\n" + code
        return subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout

    def evaluate(self, expressions: list[str]) -> dict[str, list[int]]:
        """The value of each constant expression on each target."""
        code = "".join(f"const long long value_{i} = {expression};\n" for i, expression in enumerate(expressions))
        outputs = [self.run(target, "-S", "-emit-llvm", "-o-", code=code) for target in TARGETS]
        columns = [map(int, re.findall(r"^@value_\d+ = .*? i64 (-?\d+)", text, re.MULTILINE)) for text in outputs]
        return {expression: values for expression, *values in zip(expressions, *columns, strict=True)}


def _plain(c_type: str) -> str:
    return re.sub(r"\bstruct |\benum | (?=\[)", "", c_type.replace("_Bool", "bool"))


def _typed(node: Any, kind: str) -> dict[str, str]:
    return {n["name"]: _plain(n["type"]["qualType"]) for n in node.get("inner", []) if n["kind"] == kind}


def _function(node: Any) -> Entry:
    parameters = ", ".join(f"{t} {name}".replace("* ", "*") for name, t in _typed(node, "ParmVarDecl").items())
    result = _plain(node["type"]["qualType"]).partition("(")[0].strip()
    return Entry(f"{'inline ' if node.get('inline') else ''}({parameters}) -> {result}")


def _growth(name: str, fields: dict[str, str]) -> str:
    if next(iter(fields.items())) == ("size", "size_t"):
        return "sized"
    for growth, names in ("returned", RETURNED), ("final", FINAL):
        if name.removeprefix("bw_") in names.split():
            return growth
    if "reserved" in fields:
        return "reserved"
    raise SystemExit(f"{name} needs a `size` or `reserved` fields, or a place in RETURNED or FINAL in {__file__}")


def _check_by_value(growths: dict[str, str], holder: str, types: list[str]) -> None:
    for c_type in types:
        if "*" not in c_type and growths.get(re.sub(r"const |\[.*", "", c_type)) in ("sized", "returned"):
            raise SystemExit(f"{holder} has a {c_type} by value, which could then never grow")


class Headers:
    def __init__(self, clang: Clang) -> None:
        tree = json.loads(clang.run(TARGETS[0], "-fsyntax-only", "-Xclang", "-ast-dump=json"))
        self.nodes = [node for node in tree["inner"] if node.get("name", "").startswith("bw_")]
        self.structs = {n["name"]: _typed(n, "FieldDecl") for n in self.nodes if n.get("completeDefinition")}
        self.enums = {n["name"]: [*_typed(n, "EnumConstantDecl")] for n in self.nodes if n["kind"] == "EnumDecl"}
        self.growths = {name: _growth(name, fields) for name, fields in self.structs.items()}
        self.macros = re.findall(r"^#define (BW_\S+) ?(.*)", clang.run(TARGETS[0], "-E", "-dM"), re.MULTILINE)
        expressions = [member for members in self.enums.values() for member in members]
        for name, fields in self.structs.items():
            expressions += [f"sizeof({name})", f"_Alignof({name})", *(f"offsetof({name}, {f})" for f in fields)]
        self.values = clang.evaluate(expressions)

    def shown(self, expression: str) -> str:
        return "/".join(map(str, self.values[expression]))

    def decode(self, c_type: str, content: bytes) -> str:
        if c_type in self.structs:
            offsets = {f: self.values[f"offsetof({c_type}, {f})"][0] for f in self.structs[c_type]}
            parts = {f: self.decode(t, content[offsets[f] :]) for f, t in self.structs[c_type].items()}
            shown = " ".join(f"{f}={value}" for f, value in parts.items() if value)
            return f"{{{shown}}}" if shown else ""
        code = "I" if c_type in self.enums else NUMBERS.get(c_type, "Q")
        (value,) = struct.unpack_from(code, content)
        return str(value).lower().removesuffix(".0") if value else ""

    def defaults(self, name: str, library: ctypes.CDLL) -> dict[str, str]:
        content = ctypes.create_string_buffer(self.values[f"sizeof({name})"][0])
        getattr(library, "bw_init_" + name.removeprefix("bw_"))(content, ctypes.c_size_t(len(content)))
        fields = list(self.structs[name].items())[1:]
        return {f: self.decode(t, content.raw[self.values[f"offsetof({name}, {f})"][0] :]) for f, t in fields}

    def struct(self, name: str, library: ctypes.CDLL | None) -> Entry:
        fields, growth = self.structs[name], self.growths[name]
        _check_by_value(self.growths, name, list(fields.values()))
        has_defaults = any(node["name"] == "bw_init_" + name.removeprefix("bw_") for node in self.nodes)
        defaults = self.defaults(name, library) if library and has_defaults else {}
        members = {f: f"{t} at {self.shown(f'offsetof({name}, {f})')}" for f, t in fields.items()}
        members |= {f: f"{members[f]}, default {value}" for f, value in defaults.items() if value}
        return Entry(
            f"{growth}, size {self.shown(f'sizeof({name})')}, align {self.shown(f'_Alignof({name})')}", members
        )


def read(include: Path, library_path: Path | None) -> Record:
    """With the shared library, it has the defaults that are not zero, and lacks the functions that are not exported."""
    with tempfile.TemporaryDirectory() as scratch:
        headers = Headers(Clang(include, Path(scratch)))
    library = ctypes.CDLL(str(library_path)) if library_path else None
    record = {f"macro {name}": Entry(body) for name, body in headers.macros if not NO_PROMISE.fullmatch(name)}
    record |= {f"struct {name}": headers.struct(name, library) for name in headers.structs}
    for name, members in headers.enums.items():
        record[f"enum {name}"] = Entry("", {member: str(headers.values[member][0]) for member in members})
    for node in headers.nodes:
        name = node["name"]
        if node["kind"] == "TypedefDecl" and name not in headers.structs and name not in headers.enums:
            meaning = _plain(node["type"]["qualType"])
            record[f"type {name}"] = Entry("opaque" if meaning == name else meaning)
        elif node["kind"] == "FunctionDecl" and (node.get("inline") or not library or hasattr(library, name)):
            entry = record[f"function {name}"] = _function(node)
            if not node.get("inline"):
                _check_by_value(
                    headers.growths, name, [*_typed(node, "ParmVarDecl").values(), signature_of(entry.value)[2]]
                )
    return record


def _is_only_renamed(old: str, new: str) -> bool:
    """Parameters may get new names, but not trade places."""
    if re.sub(r"\w+(?=[,)])", "", old) != re.sub(r"\w+(?=[,)])", "", new):
        return False
    before, after = (re.findall(r"\w+(?=[,)])", value) for value in (old, new))
    return all(name not in before or before[i] == name for i, name in enumerate(after))


class Layout(NamedTuple):
    growth: str
    size: str
    align: str


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"(?:size|at) (\d+)/(\d+)", text)[0]]


def _struct_breaks(old: Entry, new: Entry) -> Iterator[str]:
    before, after = Layout(*old.value.split(", ")), Layout(*new.value.split(", "))
    may_grow = before.growth in ("sized", "returned")
    if before.growth != after.growth or (before != after and not may_grow):
        yield f"it was `{old.value}`, and is `{new.value}`"
    kept = {name: value for name, value in old.members.items() if name != "reserved"}
    yield from changes(Entry("", kept), Entry("", new.members))
    for name in new.members:
        if name in kept or before.growth == "returned":
            continue
        if before.growth == "final":
            yield f"it is final, so it cannot take {name}"
            continue
        # An older program may leave garbage in padding.
        room = before.size if before.growth == "sized" else old.members["reserved"]
        if any(at < least for at, least in zip(_numbers(new.members[name]), _numbers(room), strict=True)):
            yield f"{name} lies among the old fields or in their padding"


def judge(heading: str, old: Entry, new: Entry) -> Iterator[str]:
    if heading.startswith("struct "):
        return _struct_breaks(old, new)
    return changes(old, new, _is_only_renamed if heading.startswith("function ") else str.__eq__)
