"""Find where sentences start."""

import re
from itertools import pairwise

import regex

from claimtree.compile.layout.lines import LINE_END
from claimtree.terms import HAN

# Never the last word of a sentence.
_TITLES = frozenset(
    """adm approx assoc asst bzw ca capt cf cmdr col cpl dr dra drs e.g esp fr ft gen gov hon i.e
    incl lt maj messrs mlle mme mr mrs ms mt pres prof resp rep rev sen sgt sr sra st ste supt v viz
    vs z.b""".split()
)
# Can be the last word, so the next word decides.
_ABBREVIATIONS = frozenset(
    """al apr aug ave blvd bros calif co corp dec dept ed eds est etc feb govt inc jan jr jul jun
    lb lbs ltd mar misc nov oct oz rd sep sept sq univ""".split()
)
_BEFORE_NUMBERS = frozenset(
    "art ch chap eq eqs ex fig figs no nos nr op p para pp ref sec sect tab tel vol vols".split()
)
_OPENERS = frozenset(
    """A After Although An And As At Because Before But By During For He Her His However I If In It
    Its Many Most On Our She Since So Some That The Their Then There These They This Those We When
    While With You""".split()
)
_NEEDS_MORE = frozenset(
    "a an and are as at by for from in is of on or that the to was were which with".split()
)

# Marks that belong to the character before them: a cut in front of one would split a grapheme.
ATTACHED = r"\p{GCB=Extend}\p{GCB=SpacingMark}\p{GCB=ZWJ}"
_STOP = re.compile(
    rf"""(?=[.!?…؟।۔։።。！？｡])
         (?: (?<![.!?…]) (?P<stop> [.!?…؟।۔։።]++ ) ["'”’»)\]*_]*+ (?: \[\d{{1,3}}\] )*+ \s++
           | [。！？｡]++ [”’」』）》】)"*]*+ \s*+
           | (?<=[{HAN}]) [!?.] (?=[{HAN}])
         )""",
    re.VERBOSE,
)
_CANNOT_START = regex.compile(rf"[{ATTACHED},;:，；：、]|\. ")
_WORD = re.compile(r"[\w.'’]*")
_NEXT_WORD = re.compile(r"""["'“‘(\[*_]{0,4}(\w{0,20})(\.?)""")
_INITIALS = re.compile(r"[A-ZÀ-ÞА-Я]|([^\W\d]{1,2}\.)+[^\W\d]{1,2}|[bcdr]")
_GERMAN_MONTHS = frozenset("Januar Februar März Mai Juni Juli Oktober Dezember".split())
_ENTRY = re.compile(r"\s*[\[A-Z0-9]")
_UNBREAKABLE = re.compile(r"[!-~]{30}")
_USUAL_WRAP = 80
_WIDEST_WRAP = 160


def sentence_starts(text: str) -> list[int]:
    """The offsets inside one paragraph or list item at which a new sentence starts."""
    uncased = text.islower()
    starts = {
        match.end()
        for match in _STOP.finditer(text)
        if match["stop"] is None or _ends_sentence(text, match, uncased)
    }
    starts.update(_unwrapped_line_starts(text))
    return sorted(at for at in starts if at < len(text) and not _CANNOT_START.match(text, at))


def _ends_sentence(text: str, stop: re.Match[str], uncased: bool) -> bool:
    before = _WORD.match(text[max(0, stop.start() - 30) : stop.start()][::-1])
    after = _NEXT_WORD.match(text, stop.end())
    assert before and after
    word, following = before[0][::-1], after[1]
    if stop["stop"] != ".":
        return uncased or not following[:1].islower()
    key = word.lower()
    if key in _TITLES and not (word == "ms" or (word.isupper() and len(word) > 2)):
        return False
    if key in _BEFORE_NUMBERS and (following[:1].isdigit() or len(following) < 2):
        return False
    if key in _ABBREVIATIONS or _INITIALS.fullmatch(word):
        return following in _OPENERS and not (len(following) == 1 and after[2])
    if word.isdigit() and len(word) < 4:
        numbers_an_item = text[max(0, stop.start() - 15) : stop.start()].strip() == word
        if numbers_an_item or following in _GERMAN_MONTHS:
            return False
    # Technical prose starts sentences with lower-case names; abbreviations are short.
    return uncased or not following[:1].islower() or (len(word) > 5 and word.isalpha())


def _unwrapped_line_starts(text: str) -> list[int]:
    """Line starts that no word wrap explains, as in an address, a log or a line per paragraph."""
    starts = [0, *(match.end() for match in LINE_END.finditer(text.rstrip()))]
    if len(starts) == 1:
        return []
    lines = [text[a:b].rstrip() for a, b in pairwise([*starts, len(text)])]
    # A line with a long address in it says nothing about the width that the rest was wrapped to.
    widths = (_width(line) for line in lines if not _UNBREAKABLE.search(line))
    widest = min(_USUAL_WRAP, max(widths, default=0))
    # Wrapped prose of some length has a line that starts in lower case; a log or a roster has none.
    is_listing = len(lines) > 4 and not text.isupper() and all(map(_ENTRY.match, lines))
    found = []
    for start, (above, line) in zip(starts[1:], pairwise(lines), strict=True):
        first, last = line.split(None, 1)[:1], above.rsplit(None, 1)[-1:]
        if not first or not last or first[0][0].islower() or last[0] in _NEEDS_MORE:
            continue
        if above[-1] in ",，、-.(":
            continue
        width = _width(above)
        next_word = 2 if _width(first[0][0]) == 2 else len(first[0])
        if is_listing or width > _WIDEST_WRAP or width + next_word < 0.6 * widest:
            found.append(start + len(line) - len(line.lstrip()))
    return found


def _width(line: str) -> int:
    """Columns on a screen, where most characters of three bytes or more take two."""
    return len(line) if line.isascii() else len(line) + sum(c >= "\u2e80" for c in line)
