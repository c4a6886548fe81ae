"""Times the command line: reading a large Parquet or Arrow file beside indexing it, and one search from start to exit.

Usage: python command_line.py WINNOW SCRATCH [--rows N] [--documents N]. It needs NumPy and PyArrow, and prints Markdown
tables.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

DIMENSION = 768
SMALL_HEAP = "-Xmx256m"

# The documents' vectors are narrow, so that many are indexed in little time.
DOCUMENT_DIMENSION = 16
WORDS_PER_DOCUMENT = 30
VOCABULARY = 100_000
WORDS = "w3 w250 w9000"
SEARCHES = {
    "by vector": ["QUERY"],
    "showing attributes and text": ["QUERY", "--show", "file,kind,price,body"],
    "where a tag of 20 values": ["QUERY", "--where", "kind = 'k7'"],
    "where a tag of 10 documents": ["QUERY", "--where", "file = 'folder/file-77.md'"],
    "where a range of prices": ["QUERY", "--where", "price < 5"],
    "by text": ["--text", WORDS],
    "hybrid, filtered, showing all": [
        "QUERY",
        "--text",
        WORDS,
        "--where",
        "price < 5",
        "--show",
        "file,kind,price,body",
    ],
}


def write_files(folder: Path, rows: int) -> None:
    """Writes the same vectors in each format, with the writers' default sizes of row groups and batches."""
    random = np.random.default_rng(1)
    vectors = random.standard_normal((rows, 32), "f4") @ random.standard_normal((32, DIMENSION), "f4")
    vectors += random.standard_normal((rows, DIMENSION), "f4")
    np.save(folder / "rows.npy", vectors)
    np.save(folder / "query.npy", vectors[:1] + 0.1)
    embeddings = pa.FixedSizeListArray.from_arrays(vectors.ravel(), DIMENSION)
    table = pa.table({"id": np.arange(rows), "price": random.integers(0, 100, rows), "embedding": embeddings})
    pq.write_table(table, folder / "rows.parquet")
    with pa.ipc.new_file(folder / "rows.arrow", table.schema, options=pa.ipc.IpcWriteOptions(compression="lz4")) as out:
        out.write_table(table, max_chunksize=1 << 16)


def write_documents(file: Path, count: int) -> None:
    """Writes documents with keys, two tags, a price that all but identifies them, and words by Zipf's law."""
    random = np.random.default_rng(2)

    def labels(before: str, numbers: np.ndarray, after: str = "") -> pa.Array:
        return pc.binary_join_element_wise(before, pa.array(numbers).cast(pa.string()), after, "")

    words = labels("w", (VOCABULARY ** random.random(count * WORDS_PER_DOCUMENT)).astype(int))
    starts = np.arange(count + 1, dtype="i4") * WORDS_PER_DOCUMENT
    vectors = random.standard_normal(count * DOCUMENT_DIMENSION, "f4")
    columns = {
        "id": labels("chunk-", np.arange(count)),
        "file": labels("folder/file-", np.arange(count) // 10, ".md"),
        "kind": labels("k", random.integers(0, 20, count)),
        "price": 100 * random.random(count),
        "body": pc.binary_join(pa.ListArray.from_arrays(starts, words), " "),
        "embedding": pa.FixedSizeListArray.from_arrays(vectors, DOCUMENT_DIMENSION),
    }
    pq.write_table(pa.table(columns), file)


def seconds(*command: str | Path, java_options: str = "") -> float:
    start = time.perf_counter()
    result = subprocess.run(
        command, capture_output=True, text=True, check=False, env=os.environ | {"WINNOW_JAVA_OPTS": java_options}
    )
    if result.returncode != 0:
        raise SystemExit(result.stderr)
    return time.perf_counter() - start


def search_seconds(winnow: Path, index: Path, *options: str | Path) -> float:
    return statistics.median(seconds(winnow, "search", index, *options) for _ in range(5))


def measure_files(winnow: Path, folder: Path) -> None:
    print("| | seconds |\n|---|---:|")
    for name in ("rows.parquet", "rows.arrow"):
        # No row meets the condition, so the whole file is read and checked, and nothing is indexed.
        took = seconds(winnow, "add", folder / "empty", folder / name, "--if", "id() = -1", java_options=SMALL_HEAP)
        print(f"| read {name}, {(folder / name).stat().st_size / 1e9:.2f} GB, with {SMALL_HEAP} | {took:.1f} |")
        shutil.rmtree(folder / "empty")
    index = folder / "index"
    print(f"| index the same vectors from rows.npy | {seconds(winnow, 'add', index, folder / 'rows.npy'):.1f} |")
    for options in ([], ["--where", "id() IN (1, 2, 3)"]):
        took = search_seconds(winnow, index, folder / "query.npy", *options)
        print(f"| {' '.join(['one search', *options])}, the median of 5 | {took:.2f} |")


def measure_documents(winnow: Path, folder: Path, sizes: list[int]) -> None:
    query = folder / "narrow.npy"
    np.save(query, np.random.default_rng(3).standard_normal((1, DOCUMENT_DIMENSION), "f4"))
    for size in sizes:
        write_documents(folder / "documents.parquet", size)
        seconds(winnow, "add", folder / str(size), folder / "documents.parquet", "--text-column", "body")
    print(f"| seconds for one search, the median of 5 | {' | '.join(f'{size:,} documents' for size in sizes)} |")
    print("|---|" + "---:|" * len(sizes))
    for name, options in SEARCHES.items():
        arguments = [query if option == "QUERY" else option for option in options]
        times = [search_seconds(winnow, folder / str(size), *arguments) for size in sizes]
        print(f"| {name} | {' | '.join(f'{took:.2f}' for took in times)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("winnow", type=Path, help="the launcher: ./winnow, or a distribution's bin/winnow")
    parser.add_argument("scratch", type=Path, help="a folder with room for five times the vectors")
    parser.add_argument("--rows", type=int, default=330_000, help="the default makes files of 1 GB; 0 skips them")
    parser.add_argument("--documents", type=int, default=400_000, help="in the larger index with keys, tags and text")
    arguments = parser.parse_args()
    winnow = arguments.winnow.absolute()
    seconds(winnow, "--version")
    with tempfile.TemporaryDirectory(dir=arguments.scratch) as folder:
        measure_documents(winnow, Path(folder), [arguments.documents // 100, arguments.documents])
    if arguments.rows > 0:
        print()
        with tempfile.TemporaryDirectory(dir=arguments.scratch) as folder:
            write_files(Path(folder), arguments.rows)
            measure_files(winnow, Path(folder))


if __name__ == "__main__":
    main()
