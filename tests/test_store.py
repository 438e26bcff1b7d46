import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import claimtree
from claimtree import QueryError, StoreError, StoreVersionError
from claimtree.storage.backend import LocalBackend

QUESTION = "At what humidity must the dome be closed?"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def python(code, *arguments):
    command = [sys.executable, "-c", textwrap.dedent(code), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def copy(example_store, tmp_path):
    return Path(shutil.copytree(example_store, tmp_path / "it's [a] co*py=1 {x}"))


def test_a_copied_store_works_under_any_name_and_readers_write_nothing(copy):
    before = contents(copy)
    with claimtree.open(copy) as store:
        assert "85 percent" in store.evidence(QUESTION).context
        assert store.sql("SELECT count(*) AS n FROM claims") == [{"n": store.status().claims}]
    assert contents(copy) == before
    with pytest.raises(StoreError, match="closed"):
        store.evidence(QUESTION)


def test_the_manifest_lists_checksums(example_store):
    manifest = json.loads((example_store / "snapshots/000000000001.json").read_text())
    groups = [*(s["files"] for s in manifest["shards"].values()), *manifest["index"].values()]
    files = [file for group in groups for file in group.values()]
    assert len(files) > 10
    for file in files:
        assert (
            hashlib.sha256((example_store / file["key"]).read_bytes()).hexdigest() == file["sha256"]
        )


def test_a_newer_format_is_refused_by_readers_and_writers(copy, project):
    (copy / "snapshots/000000000002.json").write_text('{"format_version": 2}')
    with pytest.raises(StoreVersionError, match="upgrade claimtree"):
        claimtree.open(copy)
    with pytest.raises(StoreVersionError):
        project.compile(store=copy)


def test_missing_and_damaged_stores_are_named(copy, project):
    with pytest.raises(StoreError, match="no compiled store"):
        claimtree.open("nowhere")
    next((copy / "data/chunks").iterdir()).write_bytes(b"short")
    with pytest.raises(StoreError, match=r"damaged: data/chunks/\w+\.parquet has 5 bytes"):
        claimtree.open(copy)
    project.write("a.txt", "Text.")
    with pytest.raises(StoreError, match="not a store"):
        project.compile(store=project.docs)


def test_a_reader_keeps_its_snapshot(project):
    project.write("a.txt", "The boat is red.")
    project.compile()
    store = claimtree.open(project.store)
    project.write("a.txt", "The boat is blue.")
    project.compile()
    assert "red" in store.evidence("boat").context and "blue" in project.evidence("boat").context


def test_exactly_one_writer_creates_an_object(tmp_path):
    backend = LocalBackend(tmp_path / "objects")
    with ThreadPoolExecutor(8) as pool:
        won = list(pool.map(lambda n: backend.create("a/b", bytes([n])), range(32)))
    assert won.count(True) == 1 and backend.get("a/b") == bytes([won.index(True)])
    assert backend.list("a") == ["a/b"]
    backend.delete("a/b")
    assert backend.get("a/b") is None


def test_threads_share_a_store(example_store):
    store = claimtree.open(example_store)
    questions = [QUESTION, "绿茶的保质期", "annual pass price"] * 20
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(store.evidence, questions))
    assert together == [store.evidence(question) for question in questions[:3]] * 20


def test_a_store_survives_forks_while_other_threads_use_it(example_store):
    code = """
        import os, signal, sys, threading, claimtree
        store = claimtree.open(sys.argv[1])
        def ask():
            return store.evidence(sys.argv[2]), store.sql("SELECT count(*) FROM claims")
        expected, done = ask(), threading.Event()
        def keep_asking():
            while not done.is_set():
                ask()
        thread = threading.Thread(target=keep_asking)
        thread.start()
        statuses = []
        for _ in range(6):
            if (child := os.fork()) == 0:
                signal.alarm(60)
                same = ask() == expected
                store.close()
                sys.exit(0 if same else 1)
            statuses.append(os.waitpid(child, 0)[1])
        done.set()
        thread.join()
        print(statuses, ask() == expected)
    """
    assert python(code, example_store, QUESTION) == "[0, 0, 0, 0, 0, 0] True\n"


def test_an_ordinary_user_reads_a_read_only_store_without_the_compile_packages(example_store):
    code = """
        import os, sys
        sys.modules.update(dict.fromkeys("prefect pyarrow openai zhipuai rapidfuzz regex".split()))
        import claimtree
        def ask(path):
            store = claimtree.open(path)
            return store.evidence(sys.argv[3]).route, len(store.sql("FROM documents"))
        ask(sys.argv[1])  # Loads every module: another user may not be able to read this Python.
        if os.geteuid() == 0:
            os.setgid(65534)
            os.setuid(65534)
        print(ask(sys.argv[2]), os.access(sys.argv[2], os.W_OK))
    """
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        store = Path(shutil.copytree(example_store, Path(folder, "store")))
        for path in [store, *store.rglob("*")]:
            path.chmod(path.stat().st_mode & ~0o222)
        assert python(code, example_store, store, QUESTION) == "('claims', 6) False\n"


@pytest.mark.parametrize(
    "query",
    [
        "DROP VIEW claims",
        "CREATE TABLE t AS SELECT 1",
        "SELECT 1; SELECT 2",
        "SET enable_external_access = true",
        "ATTACH 'other.db'",
        "FROM '{other}'",
        "FROM read_text('{other}')",
        "FROM glob('*')",
        "COPY (SELECT 1) TO '{own}'",
        "WITH c AS (COPY (SELECT 1) TO '{own}' (USE_TMP_FILE false)) SELECT 1",
        "FROM query('SELECT 1')",
        "SELECT FROM WHERE",
        "SELECT nothing FROM claims",
    ],
)
def test_sql_only_reads_the_tables(example_store, tmp_path, query):
    store = Path(shutil.copytree(example_store, tmp_path / "store"))
    other = tmp_path / "other.csv"
    other.write_text("a\n1\n")
    before = contents(tmp_path)
    with pytest.raises(QueryError):
        claimtree.open(store).sql(query.format(other=other, own=next(store.rglob("*.parquet"))))
    assert contents(tmp_path) == before


def test_ctrl_c_ends_an_endless_query(example_store):
    code = """
        import signal, sys, claimtree
        store = claimtree.open(sys.argv[1])
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.alarm(1)
        try:
            store.sql("WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL FROM t) SELECT max(n) FROM t")
        except KeyboardInterrupt:
            print(store.sql("SELECT 1 AS n"))
    """
    assert python(code, example_store) == "[{'n': 1}]\n"


def test_sql_keeps_columns_that_share_a_name(example_store):
    store = claimtree.open(example_store)
    assert store.sql("SELECT 1 AS a, 2 AS a, 3 AS a_1;") == [{"a": 1, "a_2": 2, "a_1": 3}]
    assert store.sql("DESCRIBE rejections")[0]["column_name"] == "doc_id"
