"""Search terms. Text and questions pass through the same analysis."""

import re
import unicodedata

from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

# Raise this when the same text would give other terms: an index is tied to it.
ANALYZER_VERSION = 1

HAN = "\u3005\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
KANA = "\u3041-\u3096\u309d\u309e\u30a1-\u30fa\u30fc-\u30fe"
HANGUL = "\uac00-\ud7a3"
SOUTHEAST_ASIAN = "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ece\u1000-\u103f\u1780-\u17d3"

STOP_WORDS = frozenset(
    """a about an and any are as at be been being but by can could did do does for from had has
    have he her his how i if in into is it its many me much my of on or our s she should so some
    such t than that the their them then there these they this those to was we were what when where
    which while who whom whose why will with would you your""".split()
)
_CHINESE_QUESTION_WORDS = re.compile(
    "为什么|為什麼|什么时候|什么|什麼|怎么样|怎么|怎麼|怎样|如何|多少|多久|哪[一]?[个些里儿种位家]?"
    "|是否|请问|[谁誰吗嗎呢]"
)
_UNSPACED_RUN = re.compile(f"[{HAN}{KANA}{HANGUL}{SOUTHEAST_ASIAN}]+")
_HAN_CHARACTER = re.compile(f"[{HAN}]")
_HAN_LINE_WRAP = re.compile(f"(?<=[{HAN}])[ \t]*\r?\n[ \t]*(?=[{HAN}])")
# Soft hyphens, zero-width marks, and the vowel points that Hebrew and Arabic usually leave out.
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff\u05b0-\u05bd\u0640\u064b-\u0652]")
# tantivy folds the accents of Latin letters only.
_ACCENTED = re.compile("[άέήίόύώϊϋё]")
_THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}(?!\d))")
_SURROGATE = re.compile("[\ud800-\udfff]")


def make_analyzer() -> TextAnalyzer:
    """Split the output of `searchable` into stemmed terms."""
    builder = TextAnalyzerBuilder(Tokenizer.regex(r"[\p{L}\p{N}\p{M}]+"))
    for step in (
        Filter.remove_long(80),
        Filter.ascii_fold(),
        # Each stemmer changes words of its own script only.
        Filter.stemmer("english"),
        Filter.stemmer("russian"),
    ):
        builder = builder.filter(step)
    return builder.build()


_ANALYZER = make_analyzer()


def well_formed(text: str) -> str:
    """Replace lone surrogates, which UTF-8 cannot hold, one for one so that offsets stay true."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def searchable(text: str) -> str:
    """Fold case and width, and spell out scripts without spaces as overlapping pairs."""
    text = _THOUSANDS.sub("", text)
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).casefold()
    text = _ACCENTED.sub(lambda match: unicodedata.normalize("NFD", match[0])[0], text)
    return _UNSPACED_RUN.sub(_pairs, _HAN_LINE_WRAP.sub("", text))


def _pairs(run: re.Match[str]) -> str:
    text = run[0]
    if len(text) == 1:
        return f" {text} "
    pairs = [text[i : i + 2] for i in range(len(text) - 1)]
    # One Han character can be a whole word, so each is a term too.
    return f" {' '.join(pairs + _HAN_CHARACTER.findall(text))} "


def terms(text: str) -> list[str]:
    return _ANALYZER.analyze(searchable(text))


_STOP_TERMS = frozenset(terms(" ".join(STOP_WORDS))) | frozenset("的了是在和有")


def question_terms(question: str) -> dict[str, float]:
    """A question's distinct terms, each with its weight. Stop words stay if it has no others."""
    question = well_formed(question)
    found = terms(_CHINESE_QUESTION_WORDS.sub(" ", question))
    kept = [term for term in found if term not in _STOP_TERMS] or terms(question)
    # A lone Han character is mostly part of a word that its pairs already count.
    return {term: 0.5 if _HAN_CHARACTER.fullmatch(term) else 1.0 for term in kept}
