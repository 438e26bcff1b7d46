"""Guess a document's language from its script and its commonest words."""

import re
from collections import Counter

from claimtree.terms import HAN, HANGUL, KANA

_SCRIPTS = {
    "zh": f"[{HAN}]",
    "ja": f"[{KANA}]",
    "ko": f"[{HANGUL}]",
    "th": "[\u0e01-\u0e4e]{3}",
    "el": "[\u0370-\u03ff]{2,}",
    "und-Cyrl": "[\u0400-\u04ff]+",
    "und-Hebr": "[\u05d0-\u05ea]+",
    "und-Arab": "[\u0620-\u064a]+",
    "und-Deva": "[\u0900-\u097f]+",
    "und-Latn": "[a-z\u00df-\u024f]+",
}
_WORD = re.compile("|".join(f"({pattern})" for pattern in _SCRIPTS.values()))
_COMMON_WORDS = {
    "en": "the and of is was to with that",
    "de": "der die und das ist nicht mit von",
    "fr": "le les et est des une dans du",
    "es": "el los las y por es fue su",
    "it": "il di che è per della non gli",
    "pt": "os não uma em com é ao foi",
    "nl": "het een van zijn niet voor op werd",
}
_SAMPLE_CHARS = 2000


def guess_language(text: str) -> str:
    """A BCP 47 tag. "und" means undetermined, and may be followed by the script."""
    middle = max(_SAMPLE_CHARS, len(text) // 2)
    sample = f"{text[:_SAMPLE_CHARS]} {text[middle : middle + _SAMPLE_CHARS]}".lower()
    matches = list(_WORD.finditer(sample))
    tags = list(_SCRIPTS)
    scripts = Counter(tags[(match.lastindex or 1) - 1] for match in matches)
    if not scripts:
        return "und"
    script = scripts.most_common(1)[0][0]
    if script == "zh" and scripts["ja"] * 5 > scripts["zh"]:
        return "ja"
    if script != "und-Latn":
        return script
    words = Counter(match[0] for match in matches)
    hits = {tag: sum(words[w] for w in common.split()) for tag, common in _COMMON_WORDS.items()}
    best = max(hits, key=hits.__getitem__)
    return best if hits[best] * 25 >= scripts[script] else script
