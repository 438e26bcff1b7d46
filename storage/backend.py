"""Where a store's objects live. Keys are relative paths with forward slashes."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from claimtree.errors import StoreError


class Backend(Protocol):
    location: str

    def get(self, key: str) -> bytes | None:
        """The object, or None if there is none."""

    def put(self, key: str, data: bytes) -> None:
        """Write or replace the object. A reader sees all of it or none."""

    def create(self, key: str, data: bytes) -> bool:
        """Write the object unless it exists. Of several writers, exactly one gets True."""

    def list(self, prefix: str) -> list[str]:
        """The keys below the folder `prefix`, sorted."""

    def delete(self, key: str) -> None:
        """Remove the object if it exists."""

    def local_path(self, key: str) -> Path:
        """A file to read the object from, for engines that need one."""


class LocalBackend:
    def __init__(self, folder: str | os.PathLike[str]) -> None:
        if "://" in os.fspath(folder):
            raise StoreError(f"{folder} is a URL, but a store must be a local folder")
        self._root = Path(folder).expanduser().resolve()
        self.location = str(self._root)

    def get(self, key: str) -> bytes | None:
        with self._explained("read"):
            try:
                return self.local_path(key).read_bytes()
            except FileNotFoundError:
                return None

    def put(self, key: str, data: bytes) -> None:
        with self._staged(key, data) as (staged, target):
            staged.replace(target)

    def create(self, key: str, data: bytes) -> bool:
        with self._staged(key, data) as (staged, target):
            try:
                os.link(staged, target)
            except FileExistsError:
                return False
        return True

    def list(self, prefix: str) -> list[str]:
        def fail(error: OSError) -> None:
            if not isinstance(error, FileNotFoundError):
                raise error

        with self._explained("read"):
            return sorted(
                Path(folder, name).relative_to(self._root).as_posix()
                for folder, _, names in os.walk(self.local_path(prefix), onerror=fail)
                for name in names
                if not name.startswith(".")
            )

    def delete(self, key: str) -> None:
        with self._explained("write"):
            self.local_path(key).unlink(missing_ok=True)

    def local_path(self, key: str) -> Path:
        if key.startswith("/") or ".." in key.split("/"):
            raise StoreError(f"the store at {self.location} names a file outside itself: {key}")
        return self._root / key

    @contextmanager
    def _staged(self, key: str, data: bytes) -> Iterator[tuple[Path, Path]]:
        target = self.local_path(key)
        staged = target.with_name(f".{uuid.uuid4().hex}.tmp")
        with self._explained("write"):
            target.parent.mkdir(parents=True, exist_ok=True)
            try:
                with staged.open("wb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
                yield staged, target
            finally:
                staged.unlink(missing_ok=True)

    @contextmanager
    def _explained(self, verb: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(f"cannot {verb} the store at {self.location}: {error}") from error
