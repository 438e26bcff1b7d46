"""Compile documents into claims with verified quotes, and answer from them.

The public API is what this module, `claimtree.compile` and `claimtree.flows` list in `__all__`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from claimtree.errors import (
    ClaimtreeError,
    MissingExtraError,
    ProviderError,
    QueryError,
    SourceError,
    StoreError,
    StoreVersionError,
    UsageError,
)
from claimtree.records import Evidence, EvidenceResult, Status

if TYPE_CHECKING:
    from claimtree.runtime.store import Store, open

__all__ = [
    "ClaimtreeError",
    "Evidence",
    "EvidenceResult",
    "MissingExtraError",
    "ProviderError",
    "QueryError",
    "SourceError",
    "Status",
    "Store",
    "StoreError",
    "StoreVersionError",
    "UsageError",
    "open",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in ("Store", "open"):
            return getattr(import_module("claimtree.runtime.store"), name)
        raise AttributeError(f"module 'claimtree' has no attribute {name!r}")
