"""Makes the calls of `bench features` through the Python package. DriverCaller.java describes the lines it reads."""

import itertools
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import winnow


def read_value(words: Iterator[str]) -> Any:
    match next(words):
        case "integer":
            return int(next(words))
        case "real":
            return float(next(words))
        case "string":
            return next(words)
        case "floats":
            rows, columns = int(next(words)), int(next(words))
            return np.fromiter(words, np.float32, rows * columns).reshape(rows, columns)
        case "list":
            return [read_value(words) for _ in range(int(next(words)))]
        case _:
            return {next(words): read_value(words) for _ in range(int(next(words)))}


def put(index: winnow.Index, keys: list[str], where: str | None = None, params: Any = (), **columns: Any) -> int:
    with index.batch() as batch:
        if where:
            batch.delete(where=where, params=params)
        batch.add(keys, **columns)
    return len(keys)


def count_on_opening(directory: str) -> int:
    with winnow.open(directory, read_only=True) as index:
        return len(index)


def verbs(index: winnow.Index, directory: str) -> dict[str, Callable[..., int]]:
    return {
        "SEARCH": lambda vector=None, vectors=None, **rest: (
            index.search(vectors if vector is None else vector, **rest)[0].size
        ),
        "QUERY": lambda **options: len(index.query(**options)),
        "PAGES": lambda pages, **rest: sum(map(len, itertools.islice(index.query_pages(**rest), pages))),
        "COUNT": index.count,
        "GET": lambda keys: len(index.get(keys)),
        "LIST": lambda **options: len(index.listing(**options)),
        "FACETS": lambda **options: index.facets(**options).count,
        "EXPORT": lambda: sum(1 for _ in index.documents(include=["attributes", "texts", "vector"])),
        "PUT": lambda **options: put(index, **options),
        "PATCH": lambda keys=None, **rest: index.patch(keys, **rest),
        "OPEN": lambda: count_on_opening(directory),
    }


def main() -> None:
    index, functions, calls = None, {}, []
    for line in sys.stdin:
        words = iter(line.rstrip("\n").split("\t"))
        answer = 1
        match next(words):
            case "open":
                if index is not None:
                    index.close()
                directory = next(words)
                index = winnow.open(directory)
                functions = verbs(index, directory)
            case "prepare":
                function = functions[next(words)]
                calls = [read_value(words) for _ in range(int(next(words)))]
                for call in calls:
                    call.update({"vector": call["vector"][0]} if "vector" in call else {})
            case _:
                first, turns = int(next(words)), int(next(words))
                answer = sum(function(**calls[turn % len(calls)]) for turn in range(first, first + turns))
        print(answer, flush=True)


if __name__ == "__main__":
    main()
