"""Time and memory at the usual size and at ten times it."""

from collections.abc import Iterator

from harness import Context, Table


def run(context: Context) -> Iterator[Table]:
    yield Table("Ten times the size", "", context.program("scale"))
