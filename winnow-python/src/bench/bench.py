"""Times the Python package: from a cold start, beside the Java API, and beside hnswlib and Faiss at recall 0.99."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import peers
from peers import K

import winnow

HERE = Path(__file__).parent
LIB = Path(winnow.__file__).parent / "_native/lib"
BOUNDS = {"all": 0, "10 %": 1000, "1 %": 100}  # on the bucket, which is uniform below 10,000
RECALL = 0.99

COLD_START = """
import sys, time
start = time.perf_counter()
import numpy, winnow
index = winnow.open(sys.argv[1], read_only=sys.argv[3] == "True")
queries = numpy.fromfile(sys.argv[2], "f4").reshape(-1, index.settings["dimension"])
index.search(queries[0])
marks = [start, time.perf_counter()]
for _ in range(2):
    for query in queries:
        index.search(query)
    marks.append(time.perf_counter())
print(*numpy.diff(marks) * [1, 1e6 / len(queries), 1e6 / len(queries)])
"""


def read_vectors(file, rows=None):
    words = np.memmap(file, np.float32, "r")
    vectors = words.reshape(-1, words[:1].view(np.int32)[0] + 1)[:rows, 1:]
    return np.array(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best_in_turns(timers, rounds):
    """Returns the least time of each. They take turns, so that a noisy moment does not fall on one alone."""
    return np.min([[timer() for timer in timers] for _ in range(rounds)], axis=0)


def heading(*cells):
    print("\n| " + " | ".join(cells) + " |\n|---|" + "---:|" * (len(cells) - 1))


def cold_start(directory, queries_file):
    heading("A new process", "import to first answer, s", "first 1,000 queries, us", "next 1,000, us")
    for read_only in (False, True):
        command = [sys.executable, "-c", COLD_START, directory, queries_file, str(read_only)]
        runs = [map(float, subprocess.check_output(command).split()) for _ in range(3)]
        first, warming, warmer = map(statistics.median, zip(*runs, strict=True))
        print(f"| read_only={read_only} | {first:.2f} | {warming:.0f} | {warmer:.0f} |")


@contextmanager
def other_process(*command):
    """Starts one language's side, and yields what times its queries. Each has a new JVM, which has run nothing else."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def timer(how, bound):
            print(how, bound, file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield timer


def in_java(directory, queries_file):
    options = ["--add-modules=jdk.incubator.vector", "--enable-native-access=ALL-UNNAMED", "-XX:+UseSerialGC"]
    java = [f"{os.environ['JAVA_HOME']}/bin/java", *options, "-cp", LIB / "java/*"]
    return other_process(*java, HERE / "JavaSide.java", directory, queries_file)


def in_c(directory, queries_file):
    program, include = queries_file.with_name("c_side"), HERE.parents[2] / "winnow-c/src/main/include"
    compiler = ["cc", "-O2", "-Wall", "-Wextra", "-Werror", "-I", include]
    subprocess.run([*compiler, HERE / "c_side.c", LIB / "libwinnow.so", "-o", program], check=True)
    return other_process("env", f"LD_PRELOAD={LIB}/libwinnow.so", program, directory, queries_file)


def in_python(directory, queries_file):
    return other_process(sys.executable, HERE / "python_side.py", directory, queries_file)


def cost_of_a_call(cache, queries, queries_file, rounds):
    """Searches an index of one vector, which leaves little but the way in and out."""
    directory = cache / "one-vector"
    with winnow.open(directory, dimension=queries.shape[1], metric="cosine") as index:
        index.add(0, queries[0], {"bucket": 0})
    heading("us a query, on one vector", "Java", "C", "Python")
    with (
        in_java(directory, queries_file) as java,
        in_c(directory, queries_file) as c,
        in_python(directory, queries_file) as python,
    ):
        for name, bound in {"no filter": 0, "bucket < ?": 1}.items():
            timers = [partial(side, "single", bound) for side in (java, c, python)]
            times = best_in_turns(timers, 100 * rounds) * 1e6 / len(queries)
            print(f"| {name} | " + " | ".join(f"{time:.2f}" for time in times) + " |")


def beside_java(directory, queries, queries_file, rounds):
    """Every round has all the cases, so that each is timed on code that was compiled after the JVM had met them all."""
    heading("us a query, default recall", "Java", "Python", "more, us", "more, %")
    cases = [(how, name) for how in ("single", "batch") for name in BOUNDS]
    with in_java(directory, queries_file) as java, in_python(directory, queries_file) as python:
        timers = [partial(side, how, BOUNDS[name]) for how, name in cases for side in (java, python)]
        times = best_in_turns(timers, 8 * rounds).reshape(-1, 2) * 1e6 / len(queries)
    for (how, name), (theirs, ours) in zip(cases, times, strict=True):
        more = ours - theirs
        print(f"| {how}, {name} | {theirs:.1f} | {ours:.1f} | {more:.1f} | {100 * more / theirs:.0f} |")


def least_effort(search, queries, truth):
    """Returns the least effort that reaches the recall, by bisection, or None if none up to 512 does."""

    def reaches(effort):
        return (search(effort, queries)[:, :, None] == truth[:, None]).any(axis=1).mean() >= RECALL

    low, high = 0, 16
    while not reaches(high):
        low, high = high, 2 * high
        if high > 512:
            return None
    while high - low > max(1, high // 16):
        middle = (low + high) // 2
        low, high = (low, middle) if reaches(middle) else (middle, high)
    return high


def beside_peers(indexes, rows, buckets, queries, cache, newer_faiss, rounds):
    heading(f"One thread, recall {RECALL}", "effort", "us a query", "times Winnow's")
    for name, bound in BOUNDS.items():
        passes = buckets < (bound or np.inf)
        truth = np.flatnonzero(passes)[np.argpartition(-queries @ rows[passes].T, K)[:, :K]]
        ways = {way: peers.winnow_way(index, bound) for way, index in indexes.items()}
        if bound:
            ways |= peers.faiss_ways(rows, passes, cache) | newer_faiss.ways(passes)
        else:
            ways |= peers.hnswlib_ways(rows, cache)
        efforts = {way: least_effort(search, queries, truth) for way, search in ways.items()}
        timers = {way: partial(seconds, partial(ways[way], e, queries)) for way, e in efforts.items() if e}
        times = dict(zip(timers, best_in_turns(timers.values(), rounds) * 1e6 / len(queries), strict=True))
        for way, effort in efforts.items():
            cells = f"{effort} | {times[way]:.0f} | {times[way] / times['Winnow']:.1f}" if effort else "never | |"
            print(f"| {name}: {way} | {cells} |")
    print("\n" + peers.versions())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=Path.home() / ".cache/winnow", help="that of ./bench")
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--afresh", action="store_true", help="build Winnow's index again")
    parser.add_argument("--only", choices=["cold", "calls", "java", "peers"])
    arguments = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)

    data, cache = arguments.cache / "data/wide", arguments.cache / f"python/wide-{arguments.rows}"
    if not data.exists():
        make = HERE.parents[2] / "winnow-bench/scripts/make-datasets"
        subprocess.run([sys.executable, make, data.parent, "wide", "--rows", "100000"], check=True)
    rows, queries = read_vectors(data / "base.fvecs", arguments.rows), read_vectors(data / "queries.fvecs")
    buckets = np.loadtxt(data / "attributes.csv", int, delimiter=",", skiprows=1, usecols=0, max_rows=len(rows))
    directory, queries_file = cache / "winnow", cache / "queries"
    cache.mkdir(parents=True, exist_ok=True)
    queries.tofile(queries_file)
    if arguments.afresh:
        shutil.rmtree(directory, ignore_errors=True)
    with winnow.open(directory, dimension=rows.shape[1], metric="cosine") as index:
        if len(index) == 0:
            index.add(np.arange(len(rows)), rows, {"bucket": buckets})
            index.compact()

    if arguments.only in (None, "cold"):
        cold_start(directory, queries_file)
    if arguments.only in (None, "calls"):
        cost_of_a_call(cache, queries, queries_file, arguments.rounds)
    if arguments.only in (None, "java"):
        beside_java(directory, queries, queries_file, arguments.rounds)
    if arguments.only in (None, "peers"):
        newer_faiss = peers.NewerFaiss(arguments.cache, rows)
        # The peers are in memory, so the ratios are to Winnow in memory.
        with winnow.load(directory, threads=1) as loaded, winnow.open(directory, threads=1) as mapped:
            indexes = {"Winnow": loaded, "Winnow, in its directory": mapped}
            beside_peers(indexes, rows, buckets, queries[:500], cache, newer_faiss, arguments.rounds)


if __name__ == "__main__":
    main()
