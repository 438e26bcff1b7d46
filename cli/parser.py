"""The commands and their options."""

import argparse
import os
from importlib.metadata import version

DEFAULT_STORE = "claimtree-store"
EXIT_STATUS = (
    "Exit status: 0 done; 1 failed; 2 wrong usage; "
    "3 published, but some input newly failed or is still to do."
)


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print(f"claimtree {version('claimtree')}")
        parser.exit()


def build_parser() -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    """The parser, and each command's own."""
    parser = argparse.ArgumentParser(
        prog="claimtree",
        description="Compile documents into claims with verified quotes, and answer from them.",
        epilog=EXIT_STATUS,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    commands = {}
    for name, summary, add_arguments in (
        ("compile", "Compile files and folders into a store.", _compile),
        ("evidence", "Get cited evidence for questions.", _evidence),
        ("verify", "Check quotes, and claims, against their sources. Uses no store.", _verify),
        ("sql", "Run one read-only query over the store's tables.", _sql),
        ("status", "Show what the store holds, and how its last run went.", lambda _: None),
    ):
        command = subparsers.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        add_arguments(command)
        command.add_argument(
            "--store",
            metavar="PATH",
            default=os.environ.get("CLAIMTREE_STORE") or DEFAULT_STORE,
            help=argparse.SUPPRESS
            if name == "verify"
            else f"the store's folder (default: $CLAIMTREE_STORE, or ./{DEFAULT_STORE})",
        )
        command.add_argument(
            "--json", action="store_true", help="print JSON Lines on stdout, all else on stderr"
        )
        commands[name] = command
    return parser, commands


def _compile(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("sources", metavar="SOURCE", nargs="+", help="a folder, or a text, Markdown or JSONL file")
    add(
        "--model",
        help="sentences, zhipu:NAME or openai:NAME (default: what the store last used; for a new "
        "store, zhipu:glm-4-flash-250414 if ZHIPUAI_API_KEY is set, or else sentences)",
    )
    add("--base-url", metavar="URL", help="the model server's address")
    add("--claims", metavar="FILE", help='JSONL of {"doc_id", "claim", "quote"}')
    add("--concurrency", metavar="N", type=int, help="model calls in flight (default: 8)")
    add("--timeout", metavar="SECONDS", type=float, help="the wait for one reply (default: 120)")
    add("--max-output-tokens", metavar="N", type=int, help="the limit on a reply (default: 4000)")
    add(
        "--runner",
        choices=("local", "prefect"),
        help="what runs the steps (default: prefect if a Prefect API is configured, else local)",
    )
    add("--encoding", metavar="NAME", help="the encoding of files that are not UTF-8")
    for flag, text in (
        ("--recompile", "extract unchanged documents again, as after a change of model"),
        ("--replace", "let a document overwrite one with its id from another source"),
        ("--prune", "remove the documents that are no longer in these sources"),
        ("--force", "let --prune remove more than half of a source's documents"),
    ):
        add(flag, action="store_true", help=text)


def _evidence(command: argparse.ArgumentParser) -> None:
    asked = command.add_mutually_exclusive_group(required=True)
    asked.add_argument("question", metavar="QUESTION", nargs="?", help="one question")
    asked.add_argument("--questions", metavar="FILE", help='JSONL of {"id", "question"}')
    command.add_argument(
        "--effort",
        type=int,
        choices=range(1, 6),
        default=3,
        help="higher sends more text and misses less (default: 3)",
    )


def _verify(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "pairs", metavar="PAIRS", help='JSONL of {"source", "quote"}, optionally with "claim"'
    )


def _sql(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "query",
        metavar="QUERY",
        help="a DuckDB SELECT over documents, nodes, blocks, chunks, claims and rejections",
    )
