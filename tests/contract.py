"""What is always true of a store's tables and of its evidence."""

from collections import defaultdict


def check_tables(store, texts):
    """`texts` holds each document's source text, by id."""

    def by_document(table):
        grouped = defaultdict(list)
        for row in store.sql(f"FROM {table} ORDER BY doc_id, start_char"):
            grouped[row["doc_id"]].append(row)
        assert grouped.keys() <= texts.keys()
        return grouped

    assert {r["doc_id"]: r["chars"] for r in store.sql("FROM documents")} == {
        doc_id: len(text) for doc_id, text in texts.items()
    }
    for table, column in (("nodes", "node_id"), ("chunks", "chunk_id"), ("claims", "claim_id")):
        assert not store.sql(f"SELECT {column} FROM {table} GROUP BY 1 HAVING count(*) > 1")
    nodes, chunks, claims = map(by_document, ("nodes", "chunks", "claims"))
    for doc_id, text in texts.items():
        _check_tree(nodes[doc_id], chunks[doc_id], len(text))
        assert "".join(chunk["text"] for chunk in chunks[doc_id]) == text
        assert all(chunk["text"] == text[_span(chunk)] != "" for chunk in chunks[doc_id])
        by_id = {chunk["chunk_id"]: chunk for chunk in chunks[doc_id]}
        for claim in claims[doc_id]:
            chunk = by_id[claim["chunk_id"]]
            assert claim["quote"] == text[_span(claim)] != ""
            assert chunk["start_char"] + claim["chunk_offset"] == claim["start_char"]
            assert 0 <= claim["chunk_offset"] < len(chunk["text"])


def _check_tree(nodes, chunks, chars):
    by_id = {node["node_id"]: node for node in nodes}
    assert [_span(node) for node in nodes if node["parent_id"] is None] == [slice(0, chars)]
    children = [(node, node["parent_id"]) for node in nodes if node["parent_id"]]
    for inner, outer_id in children + [(chunk, chunk["node_id"]) for chunk in chunks]:
        outer = by_id[outer_id]
        assert outer["start_char"] <= inner["start_char"] <= inner["end_char"] <= outer["end_char"]
    if chunks:
        assert {node["start_char"] for node in nodes} <= {chunk["start_char"] for chunk in chunks}


def _span(row):
    return slice(row["start_char"], row["end_char"])


def check_evidence(result, texts):
    assert 0 <= result.confidence <= 1
    assert (result.route == "none") == (result.context == "") == (not result.evidence)
    assert [item.n for item in result.evidence] == list(range(1, len(result.evidence) + 1))
    ends = {}
    for item in result.evidence:
        assert item.text == texts[item.doc_id][item.start : item.end]
        assert "".join(f"[{item.n}]{item.text}".split()) in "".join(result.context.split())
        assert item.kind == ("claim" if result.route == "claims" else "source")
        assert item.start >= ends.get(item.doc_id, 0)
        ends[item.doc_id] = item.end
