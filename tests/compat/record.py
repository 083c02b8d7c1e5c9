"""The record of a public interface, as text, and the rules that its kinds have in common."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

INDENT = "    "


@dataclass
class Entry:
    value: str = ""
    members: dict[str, str] = field(default_factory=dict)


Record: TypeAlias = dict[str, Entry]
"""By a kind and a name, such as "struct bw_vec3"."""
Judge: TypeAlias = Callable[[str, Entry, Entry], Iterator[str]]
"""Given the heading, the old entry and the new one, it says what would break a user."""


def text_of(record: Record, title: str) -> str:
    def line(name: str, value: str) -> str:
        return f"{name}: {value}" if value else name

    lines = [f"# {title}", "# Written by scripts/check-api; see docs/compatibility.md.", ""]
    for heading, entry in sorted(record.items()):
        lines += [line(heading, entry.value), *(INDENT + line(*member) for member in entry.members.items())]
    return "\n".join(lines) + "\n"


def parse(text: str) -> Record:
    record, entry = Record(), Entry()
    for line in text.splitlines():
        name, _, value = line.strip().partition(": ")
        if line.startswith(INDENT):
            entry.members[name] = value
        elif name and not name.startswith("#"):
            entry = record[name] = Entry(value)
    return record


def breaks(old: Record, new: Record, judge: Judge) -> list[str]:
    found = [f"{heading} is gone" for heading in old if heading not in new]
    for heading in old:
        if heading in new and old[heading] != new[heading]:
            found += [f"{heading}: {fault}" for fault in judge(heading, old[heading], new[heading])]
    return found


def changes(old: Entry, new: Entry, is_compatible: Callable[[str, str], bool] = str.__eq__) -> Iterator[str]:
    """The usual rule: members may be added, and nothing else may change unless `is_compatible` says so."""
    if old.value != new.value and not is_compatible(old.value, new.value):
        yield f"it was `{old.value}`, and is `{new.value}`"
    for name, value in old.members.items():
        if name not in new.members:
            yield f"{name} is gone"
        elif value != new.members[name] and not is_compatible(value, new.members[name]):
            yield f"{name} was `{value}`, and is `{new.members[name]}`"


def split(text: str, separator: str) -> list[str]:
    """At the separators that are in no brackets."""
    parts, depth, begin = [], 0, 0
    for at, character in enumerate(text):
        is_arrow = character == ">" and text[at - 1] in "=-"
        depth += (character in "([{<") - (character in ")]}>" and not is_arrow)
        if depth == 0 and at >= begin and text.startswith(separator, at):
            parts.append(text[begin:at])
            begin = at + len(separator)
    return [*parts, text[begin:]] if text else []


def signature_of(value: str) -> tuple[str, list[str], str]:
    """Of "static (a, b) -> c": the word before, the parameters and the result."""
    call, *result = split(value, " -> ")
    word, _, parameters = call.partition("(")
    return word, split(parameters[:-1], ", "), "".join(result)
