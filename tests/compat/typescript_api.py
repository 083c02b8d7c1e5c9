"""The public names and types of the npm package, as the TypeScript compiler sees them."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from record import Entry, Record, changes, signature_of, split

TITLE = "The npm package."
TOOLS = Path(__file__).resolve().parents[2] / "web" / "package" / "tools"


def read(*modules: Path) -> Record:
    text = subprocess.run(["node", TOOLS / "api.js", *modules], stdout=subprocess.PIPE, text=True, check=True).stdout
    return {heading: Entry(**entry) for heading, entry in json.loads(text).items()}


def _accepts_as_much(old: str, new: str) -> bool:
    """Of two parameters or options, written as "name: A | B" or "name?: A | B"."""
    (old_name, _, old_type), (new_name, _, new_type) = old.partition(": "), new.partition(": ")
    is_as_optional = new_name.endswith("?") or not old_name.endswith("?")
    return is_as_optional and set(split(old_type, " | ")) <= set(split(new_type, " | "))


def _is_compatible(old: str, new: str) -> bool:
    if old.startswith("optional ") and new.startswith("optional "):
        return _accepts_as_much(old.replace(" ", "?: ", 1), new.replace(" ", "?: ", 1))
    if len(split(old, " -> ")) != 2 or len(split(new, " -> ")) != 2:
        return False
    (old_word, before, old_result), (new_word, after, new_result) = signature_of(old), signature_of(new)
    old_names, new_names = ([parameter.partition(":")[0].rstrip("?") for parameter in p] for p in (before, after))
    return (
        (old_word, old_result) == (new_word, new_result)
        and len(after) >= len(before)
        and all(map(_accepts_as_much, before, after))
        and all(name not in old_names or old_names.index(name) == i for i, name in enumerate(new_names))
        and all(parameter.partition(":")[0].endswith("?") for parameter in after[len(before) :])
    )


def judge(heading: str, old: Entry, new: Entry) -> Iterator[str]:
    yield from changes(old, new, _is_compatible)
    # What has an optional field is taken to be something that users make.
    if heading.startswith("type ") and any(value.startswith("optional ") for value in old.members.values()):
        for name, value in new.members.items():
            if name not in old.members and not value.startswith("optional "):
                yield f"{name} is new, and not optional"
