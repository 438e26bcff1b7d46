"""Every error that claimtree raises on purpose."""

from importlib.util import find_spec


class ClaimtreeError(Exception):
    """The base of all claimtree errors. Its message says what is wrong and what to do."""


class UsageError(ClaimtreeError, ValueError):
    """An argument is out of range or contradicts another."""


class MissingExtraError(ClaimtreeError, ImportError):
    """The feature needs packages that the plain install leaves out."""


class SourceError(ClaimtreeError):
    """An input is missing or cannot be read at all."""


class StoreError(ClaimtreeError):
    """The store is missing, damaged or cannot be written."""


class StoreVersionError(StoreError):
    """The store was written by a newer claimtree."""


class ProviderError(ClaimtreeError):
    """No model call can succeed: a missing or bad key, an empty balance, an unknown model."""


class QueryError(ClaimtreeError):
    """An SQL query is invalid, or does more than read the store."""


def require_compile_extra(*modules: str) -> None:
    """Fail with the install command unless all of `modules` can be imported."""
    if missing := [name for name in modules if find_spec(name) is None]:
        raise MissingExtraError(
            f"this needs the 'compile' extra (missing: {', '.join(missing)}). Install "
            "claimtree[compile] the way you installed claimtree; in a checkout: "
            "pip install '.[compile]'"
        )
