"""Ids and hashes. All derive from content, never from the order of a run."""

import hashlib
from urllib.parse import quote


def content_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def digest(*parts: object, length: int = 20) -> str:
    """A hash of several values, in which the borders between them count."""
    state = hashlib.sha256()
    for part in parts:
        data = str(part).encode(errors="surrogatepass")
        state.update(b"%d:%b" % (len(data), data))
    return state.hexdigest()[:length]


def span_ref(doc_id: str, doc_hash: str, start: int, end: int, text: str) -> str:
    """Name a span of one version of a document, with a hash to recognise its text elsewhere."""
    return f"ct1:{quote(doc_id)}@{doc_hash[:16]}:{start}-{end}:{content_hash(text)[:12]}"
