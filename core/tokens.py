"""Token estimates, for when no provider has counted."""

import math
import re

from claimtree.terms import HAN, HANGUL, KANA

_DENSE = re.compile(f"[{HAN}{KANA}{HANGUL}\u3000-\u303f\uff00-\uffef]")


def estimate_tokens(text: str) -> int:
    """A token per four bytes of UTF-8, but three per four Chinese, Japanese or Korean signs."""
    if text.isascii():
        return math.ceil(len(text) / 4)
    rest, dense = _DENSE.subn("", text)
    return math.ceil(len(rest.encode(errors="replace")) / 4 + dense * 0.75)
