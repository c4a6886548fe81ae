"""How the package behaves in its process: at import, after a fork, and at Ctrl-C."""

import sys
import threading
from functools import partial

import pytest


def test_importing_starts_no_jvm_and_nothing_is_printed(output_of):
    assert (
        output_of("""
        import sys
        before = set(sys.modules)
        import winnow
        loaded = {name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names
        assert {name for name in loaded if not name.startswith("_")} == {"numpy", "winnow"}, loaded
        assert "libjvm" not in open("/proc/self/maps").read()
        index = winnow.open(dimension=2, metric="cosine")
        index.add([1, 2], [[1, 0], [0, 1]])
        print(index.search([0, 1], 1)[0])
    """)
        == "[2]\n"
    )


def test_a_function_that_runs_at_exit_may_write_and_close(output_of):
    script = """
        import atexit, winnow
        index = winnow.open("index", dimension=2, metric="dot")
        print(len(index))
        atexit.register(index.close)
        atexit.register(index.add, range(300), [[1, 0]] * 300)
    """
    assert (output_of(script), output_of(script)) == ("0\n", "300\n")


def test_workers_may_be_forked_before_the_first_use_and_spawned_after(output_of):
    output = output_of("""
        import multiprocessing, warnings, winnow
        warnings.simplefilter("ignore", DeprecationWarning)

        def size(_):
            with winnow.open("index", read_only=True) as index:
                return len(index)

        if __name__ == "__main__":
            early = multiprocessing.get_context("fork").Pool(1)
            index = winnow.open("index", dimension=2, metric="dot")
            index.add(1, [1, 0])
            for pool in (early, *(multiprocessing.get_context(how).Pool(1) for how in ("spawn", "fork"))):
                try:
                    print(pool.apply(size, [0]))
                except winnow.ForkError as error:
                    print(error)
                pool.close()
                pool.join()
            print(len(index))
    """)
    forked_early, spawned, forked_late, parent = output.splitlines()
    assert (forked_early, spawned, parent) == ("1", "1", "1")
    assert 'get_context("spawn")' in forked_late


# Sends Ctrl-C once the library is at work on another thread, which a call that held the GIL would never allow.
INTERRUPTING = """
        import os, signal, threading, time, traceback, sys, numpy as np, winnow
        signal.signal(signal.SIGINT, signal.default_int_handler)
        rows = np.random.default_rng(1).standard_normal((30_000, 64), dtype=np.float32)

        def workers():
            return [thread for thread in threading.enumerate() if thread.name == "winnow"]

        def interrupt_soon():
            def watch():
                main = threading.main_thread().ident
                waiting = ["run", "wait", "wait"]  # for a worker that has started
                while [f.name for f in traceback.extract_stack(sys._current_frames()[main])][-3:] != waiting:
                    time.sleep(0.001)
                os.kill(os.getpid(), signal.SIGINT)
            threading.Thread(target=watch, daemon=True).start()
"""


def test_ctrl_c_cancels_a_long_search(output_of):
    # The library must report that it was cancelled, which is the code 9.
    assert (
        output_of(
            INTERRUPTING
            + """
        index = winnow.open(dimension=64, metric="euclidean")
        index.add(range(2000), rows[:2000])
        queries = np.tile(rows, (10, 1))
        failures = []
        winnow._library.fail = lambda: failures.append(winnow._library._error_code(winnow._library.this_thread.error))
        interrupt_soon()
        try:
            index.search(queries, k=1, recall=1)
        except KeyboardInterrupt:
            for worker in workers():
                worker.join()
            print(failures, index.search(rows[5], 1)[0])
    """
        )
        == "[9] [5]\n"
    )


def test_ctrl_c_during_a_load_leaves_all_of_it_or_none(output_of):
    assert (
        output_of(
            INTERRUPTING
            + """
        try:
            with winnow.open("index", dimension=64, metric="euclidean") as index:
                interrupt_soon()
                index.add(range(30_000), rows)
        except KeyboardInterrupt:
            print("interrupted", "while it ran" if workers() else "afterwards")
    """
        )
        == "interrupted while it ran\n"
    )
    assert output_of("import winnow; print(len(winnow.open('index', read_only=True)))") in ("0\n", "30000\n")


@pytest.mark.parametrize("call", ["search", "query"])
def test_a_short_call_releases_the_gil(index, vectors, call, request):
    index.add(range(200), vectors)
    # With so long an interval, the other thread runs only if a call lets go.
    request.addfinalizer(partial(sys.setswitchinterval, sys.getswitchinterval()))
    sys.setswitchinterval(1000)
    gate, ran = threading.Lock(), []
    gate.acquire()
    other = threading.Thread(target=lambda: (gate.acquire(), ran.append(True)))
    other.start()
    gate.release()
    for _ in range(100_000):
        if ran:
            break
        getattr(index, call)(vectors[0], 1)
    assert ran
    other.join()


def test_the_runtime_starts_from_its_archive_of_classes(output_of):
    output = output_of("""
        import os
        os.environ["WINNOW_JAVA_OPTS"] = "-Xlog:class+load:file=classes"
        import winnow
        index = winnow.open(dimension=16, metric="dot")
        index.add(1, [1] * 16)
        index.search([1] * 16)
        print(open("classes").read())
    """)
    assert "jdk.incubator.vector.FloatVector source: shared objects file" in output
