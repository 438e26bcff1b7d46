"""Number the evidence, and write the text that goes into a prompt."""

import re
from collections.abc import Callable, Sequence

from claimtree.ids import span_ref
from claimtree.records import Evidence
from claimtree.runtime.spans import Span

TITLE_LABEL = "Document:"
WORDING_LABEL = "Model's wording, not source text:"
_TITLE_CHARS = 200
# Only our own lines start with these. Inside source text, such a line is indented.
_IMITATION = re.compile(
    rf"(?<=[\n\r\v\f\x1c-\x1e\x85\u2028\u2029])(?=\[\d+\]|{TITLE_LABEL}|{WORDING_LABEL})"
)


def deliver(
    spans: Sequence[Span], wordings: Callable[[Span], Sequence[str]]
) -> tuple[str, tuple[Evidence, ...]]:
    """The context and its evidence. `wordings` gives what must be said beside a span."""
    lines: list[str] = []
    evidence: list[Evidence] = []
    for n, span in enumerate(spans, start=1):
        document = span.document
        if not evidence or evidence[-1].doc_id != document.doc_id:
            lines += [""] * bool(lines)
            lines.append(f"{TITLE_LABEL} {_one_line(document.title)[:_TITLE_CHARS]}")
        lines.append(f"[{n}] {_IMITATION.sub('  ', span.text)}")
        lines += [f"{WORDING_LABEL} {_one_line(wording)}" for wording in wordings(span)]
        evidence.append(
            Evidence(
                n=n,
                kind="claim" if span.claims else "source",
                doc_id=document.doc_id,
                title=document.title,
                start=span.start,
                end=span.end,
                text=span.text,
                claims=tuple(dict.fromkeys(c.wording or c.quote for c in span.claims)),
                ref=span_ref(
                    document.doc_id, document.content_hash, span.start, span.end, span.text
                ),
            )
        )
    return "\n".join(lines), tuple(evidence)


def _one_line(text: str) -> str:
    return " ".join(text.split())
