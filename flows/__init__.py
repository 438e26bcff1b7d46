"""Prefect flows. Importing this package turns Prefect's telemetry off, before Prefect loads."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from claimtree.errors import require_compile_extra

if TYPE_CHECKING:
    from claimtree.flows.compile import compile_flow

__all__ = ["compile_flow"]

# Prefect reads these as it is imported, and hands them on to a server that it starts.
_ENVIRONMENT = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
    # The default of 20 seconds is about what a first start takes on two cores.
    "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "180",
}
for _name, _value in _ENVIRONMENT.items():
    os.environ.setdefault(_name, _value)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name == "compile_flow":
            require_compile_extra("prefect")
            return import_module("claimtree.flows.compile").compile_flow
        raise AttributeError(f"module 'claimtree.flows' has no attribute {name!r}")
