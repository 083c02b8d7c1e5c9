"""The public names and arguments of the Python package, read from its source, so that it need not be built."""

import ast
from collections.abc import Iterator
from pathlib import Path

from record import Entry, Record, changes, signature_of

TITLE = "The Python package byway."
PLUMBING = "__repr__", "__reduce__", "__getstate__", "__setstate__"
MADE_BY_THE_PACKAGE = "Paths", "Ticket"


def _is_public(name: str) -> bool:
    return not name.startswith("_") or (name.endswith("__") and name not in PLUMBING)


def _decorators(node: ast.ClassDef | ast.FunctionDef) -> set[str]:
    return {ast.unparse(decorator).partition("(")[0].rpartition(".")[2] for decorator in node.decorator_list}


def _function(node: ast.FunctionDef) -> str:
    decorators = _decorators(node)
    if decorators & {"property", "cached_property"}:
        return "attribute"
    for argument in ast.walk(node.args):
        if isinstance(argument, ast.arg) and argument is not node.args.kwarg:
            argument.annotation = None
    parameters = [name for name in signature_of(f"({ast.unparse(node.args)})")[1] if name not in ("self", "cls")]
    text = ", ".join(parameters).replace("'", '"').replace('"Unpack', "Unpack").replace(']"', "]")
    return f"{'static ' if decorators & {'classmethod', 'staticmethod'} else ''}({text})"


def _attributes_set_by(method: ast.FunctionDef) -> Iterator[str]:
    for node in ast.walk(method):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and ast.unparse(node.value) == "self":
            yield node.attr


class Package:
    def __init__(self, folder: Path) -> None:
        self.definitions: dict[str, ast.stmt] = {}
        for file in sorted(folder.glob("*.py")):
            for node in ast.parse(file.read_text("utf-8")).body:
                if isinstance(node, ast.ClassDef | ast.FunctionDef):
                    self.definitions[node.name] = node
                elif isinstance(node, ast.Assign | ast.AnnAssign):
                    self.definitions[ast.unparse(node).partition(" ")[0].rstrip(":")] = node

    def lineage(self, name: str) -> list[ast.ClassDef]:
        """The package's own classes that it derives from, and then itself."""
        node = self.definitions.get(name)
        if not isinstance(node, ast.ClassDef):
            return []
        return [ancestor for base in node.bases for ancestor in self.lineage(ast.unparse(base))] + [node]

    def bases(self, name: str) -> list[str]:
        """All that users can see of what it derives from."""
        names = {ast.unparse(base) for node in self.lineage(name) for base in node.bases}
        names |= {"dataclass" for node in self.lineage(name) if "dataclass" in _decorators(node)}
        return sorted(base for base in names if base not in self.definitions or base in self.exported())

    def exported(self) -> list[str]:
        node = self.definitions["__all__"]
        assert isinstance(node, ast.Assign)
        return list(ast.literal_eval(node.value))

    def members(self, name: str) -> dict[str, str]:
        members, fields, bases = dict[str, str](), list[str](), self.bases(name)
        for node in (node for ancestor in self.lineage(name) for node in ancestor.body):
            if isinstance(node, ast.FunctionDef):
                members[node.name] = _function(node)
                members |= dict.fromkeys(_attributes_set_by(node), "attribute")
            elif isinstance(node, ast.Assign):
                members[ast.unparse(node.targets[0])] = ast.unparse(node.value).removeprefix("lib.")
            elif isinstance(node, ast.AnnAssign):
                field = ast.unparse(node.target)
                members[field] = "keyword" if "TypedDict" in bases else "attribute"
                fields.append(f"{field}={ast.unparse(node.value)}" if node.value else field)
        if {"dataclass", "NamedTuple"} & set(bases) and all(map(_is_public, fields)):
            members.setdefault("__init__", f"({', '.join(fields)})")
        if name in MADE_BY_THE_PACKAGE:
            members.pop("__init__", None)
        return {name: value for name, value in members.items() if _is_public(name)}


def read(folder: Path) -> Record:
    package, record = Package(folder), Record()
    for name in package.exported():
        node = package.definitions[name]
        if isinstance(node, ast.FunctionDef):
            record[f"function {name}"] = Entry(_function(node))
        elif isinstance(node, ast.ClassDef):
            record[f"class {name}"] = Entry(", ".join(package.bases(name)), package.members(name))
        else:
            record[f"name {name}"] = Entry()
    return record


def _takes_the_same_calls(old: str, new: str) -> bool:
    if not (old.endswith(")") and new.endswith(")")):
        return False
    (old_word, before, _), (new_word, after, _) = signature_of(old), signature_of(new)

    def place_of(parameter: str, parameters: list[str]) -> int | None:
        """None for a keyword that cannot be given by position."""
        at = parameters.index(parameter)
        return None if any(p.startswith("*") for p in parameters[:at]) or parameter.startswith("**") else at

    added = list(after)
    for parameter in before:
        match = next((p for p in after if parameter in (p, p.partition("=")[0])), None)
        if parameter == "*":
            continue
        if match is None or place_of(parameter, before) not in (None, place_of(match, after)):
            return False
        added.remove(match)
    return old_word == new_word and all("=" in parameter or parameter.startswith("*") for parameter in added)


def judge(_: str, old: Entry, new: Entry) -> Iterator[str]:
    if "NamedTuple" in old.value and old.members["__init__"] != new.members.get("__init__"):
        yield "users unpack it, so its fields are final"
    yield from changes(old, new, _takes_the_same_calls)
