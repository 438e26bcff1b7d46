"""Find the files below a source."""

import os
from collections.abc import Iterator
from pathlib import Path

from claimtree.compile.read.documents import Failure, SourceFile

_CLUTTER = {"__macosx", "__pycache__", "desktop.ini", "thumbs.db"}


def printable(path: str | Path) -> str:
    """A path as text that UTF-8 can hold, whatever bytes its name has."""
    return os.fsencode(path).decode(errors="backslashreplace")


def walk(root: Path, visited: set[str]) -> Iterator[SourceFile | Failure]:
    """The files of `root` in a fixed order, less those whose real paths are in `visited`.

    Adds what it finds to `visited`, so a file reached twice is read once and a link loop ends.
    """
    pending = [root]
    while pending:
        path = pending.pop()
        real = os.path.realpath(path)
        # A link to a file that is found anyway must not take over that file's id.
        if real in visited or (path != root and path.is_symlink() and _is_found_below(root, real)):
            continue
        visited.add(real)
        if not os.path.isdir(path):
            file_id = path.name if path == root else path.relative_to(root).as_posix()
            yield SourceFile(path, printable(file_id), printable(path), printable(root))
            continue
        try:
            names = sorted(os.listdir(path), reverse=True)
        except OSError as error:
            yield Failure(reason="unreadable", message=str(error.strerror), source=printable(path))
        else:
            pending += [path / name for name in names if not _is_clutter(name)]


def _is_found_below(root: Path, real: str) -> bool:
    target, top = Path(real), os.path.realpath(root)
    inside = os.path.exists(real) and target.is_relative_to(top)
    return inside and not any(map(_is_clutter, target.relative_to(top).parts))


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _CLUTTER
