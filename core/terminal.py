"""Text for a terminal."""

import re
from collections.abc import Mapping

_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """Write control characters as JSON escapes. Tabs and line ends stay."""
    return _ACTIVE.sub(lambda match: f"\\u{ord(match[0]):04x}", text.replace("\r\n", "\n"))


def breakdown(counts: Mapping[str, int]) -> str:
    """A total and its parts: "12 (10 exact, 2 fuzzy)"."""
    parts = [f"{n:,} {name}" for name, n in sorted(counts.items(), key=lambda p: -p[1]) if n]
    return f"{sum(counts.values()):,} ({', '.join(parts)})" if parts else "0"
