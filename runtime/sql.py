"""Run a user's query so that it can read the store's tables and do nothing else."""

import json
import threading
from concurrent.futures import Future
from typing import Any

import duckdb

from claimtree.errors import QueryError
from claimtree.storage.backend import Backend
from claimtree.storage.snapshots import TABLES, Snapshot
from claimtree.storage.views import connect, create_views, file_pattern, literal

_QUERY_NODES = {"SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE", "CTE_NODE"}
_TABLE_FUNCTIONS = {"generate_series", "json_each", "json_tree", "range", "repeat", "unnest"}
_READ_ONLY = f"sql is read-only: give one SELECT over the tables {', '.join(TABLES)}"


def run_query(backend: Backend, snapshot: Snapshot, query: str) -> list[dict[str, Any]]:
    """Each query gets a database of its own, so none can affect another."""
    shards = list(snapshot.shards.values())
    paths = {str(backend.local_path(file.key)) for s in shards for file in s.files.values()}
    paths |= {file_pattern(backend, shard, table) for shard in shards for table in TABLES}
    try:
        with connect() as connection:
            connection.execute(
                f"SET allowed_paths = [{', '.join(map(literal, paths))}];"
                "SET enable_external_access = false; SET lock_configuration = true"
            )
            _check(connection, query)
            create_views(connection, backend, shards)
            return _interruptibly(connection, query)
    except duckdb.PermissionException:
        raise QueryError(
            f"sql has no access to files; its tables are {', '.join(TABLES)}"
        ) from None
    except (duckdb.Error, ValueError, RecursionError) as error:
        raise QueryError(str(error)) from None


def _interruptibly(connection: duckdb.DuckDBPyConnection, query: str) -> list[dict[str, Any]]:
    """DuckDB ignores Ctrl-C, so the query runs on another thread while this one listens.

    An executor would not do: it takes a lock that a fork holds while it waits for this call.
    """
    outcome: Future[list[dict[str, Any]]] = Future()

    def work() -> None:
        try:
            outcome.set_result(_rows(connection, query))
        except Exception as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    try:
        return outcome.result()
    finally:
        while not outcome.done():
            connection.interrupt()
            thread.join(0.05)
        thread.join()


def _rows(connection: duckdb.DuckDBPyConnection, query: str) -> list[dict[str, Any]]:
    result = connection.execute(query)
    names = _distinct([column[0] for column in result.description])
    is_json = [str(column[1]) == "JSON" for column in result.description]
    return [
        {
            name: json.loads(value) if parse and value is not None else value
            for name, parse, value in zip(names, is_json, row, strict=True)
        }
        for row in result.fetchall()
    ]


def _check(connection: duckdb.DuckDBPyConnection, query: str) -> None:
    """DuckDB may write to the paths that it may read, and a COPY can hide inside a SELECT."""

    def check_node(node: dict[str, Any]) -> dict[str, Any]:
        kind = node.get("type")
        if isinstance(kind, str) and kind.endswith("_NODE") and kind not in _QUERY_NODES:
            raise QueryError(_READ_ONLY)
        if kind == "TABLE_FUNCTION":
            name = node["function"].get("function_name", "")
            if name.lower() not in _TABLE_FUNCTIONS:
                raise QueryError(f"{_READ_ONLY}; {name}() could reach beyond them")
        return node

    serialized = connection.execute("SELECT json_serialize_sql(?)", [query]).fetchall()[0][0]
    tree = json.loads(serialized, object_hook=check_node)
    if tree["error"] and tree.get("error_type") == "parser":
        raise QueryError(tree["error_message"])
    if tree["error"] or len(tree["statements"]) != 1:
        raise QueryError(_READ_ONLY)


def _distinct(names: list[str]) -> list[str]:
    """A join can give two columns one name, and a row's dict would lose one of them."""
    unique: list[str] = []
    for name in names:
        candidate, n = name, 0
        while candidate in unique or (n and candidate in names):
            n += 1
            candidate = f"{name}_{n}"
        unique.append(candidate)
    return unique
