"""Whether a Prefect API is configured, found without importing Prefect where that is possible."""

import os
import re
from importlib.util import find_spec
from pathlib import Path

_MAY_SET_API = re.compile(r"PREFECT_API_URL|\[tool\.prefect|^\s*\[api\]|api\.url", re.I | re.M)


def api_is_configured() -> bool:
    if os.environ.get("PREFECT_API_URL"):
        return True
    home = Path(os.environ.get("PREFECT_HOME") or "~/.prefect")
    profiles = os.environ.get("PREFECT_PROFILES_PATH") or home / "profiles.toml"
    files = (profiles, ".env", "prefect.toml", "pyproject.toml")
    if not any(_MAY_SET_API.search(_text(file)) for file in files) or not find_spec("prefect"):
        return False
    from prefect.settings import get_current_settings

    return bool(get_current_settings().api.url)


def _text(path: str | Path) -> str:
    try:
        return Path(os.path.expanduser(path)).read_text(errors="replace")
    except OSError:
        return ""
