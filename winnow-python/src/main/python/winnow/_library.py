"""The C library of winnow.h: its functions, its errors and the lifetime of its handles."""

import ctypes
import os
import threading
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn, TypeVar

T = TypeVar("T")


class CorruptIndexError(OSError):
    """An index's files are damaged, cut short or from a newer release."""


class ConflictError(RuntimeError):
    """A batch was refused because what it required no longer holds. Read again, and retry."""


class ForkError(RuntimeError):
    """Winnow was used in a process that was forked after its first use."""


_EXCEPTIONS: dict[int, type[Exception]] = {
    2: ValueError,
    3: MemoryError,
    8: ValueError,  # as Python's own closed files raise
    100: OSError,
    101: FileNotFoundError,
    102: PermissionError,
    103: CorruptIndexError,
    104: ConflictError,
}
_CANNOT_RUN = 7

NATIVE = Path(__file__).parent / "_native" / "lib"

# Loading starts no JVM; the first call that needs one does. Every call through CDLL releases the GIL.
_library = ctypes.CDLL(str(NATIVE / "libwinnow.so"))


def _function(name: str, result: Any, words: int) -> Callable[..., Any]:
    """Declares a function whose arguments are all pointers or sizes, which are passed alike."""
    function = _library["winnow_" + name]
    function.restype = result
    function.argtypes = [ctypes.c_void_p] * words
    return function


def _action(name: str, words: int) -> Callable[..., Any]:
    return _function(name, ctypes.c_bool, words + 1)


def _maker(name: str, words: int) -> Callable[..., Any]:
    return _function(name, ctypes.c_void_p, words + 1)


_error_create = _function("error_create", ctypes.c_void_p, 0)
_error_code = _function("error_code", ctypes.c_int, 1)
_error_message = _function("error_message", ctypes.c_char_p, 1)
_error_free = _function("error_free", None, 1)
free = _function("free", None, 1)
batch_free = _function("batch_free", None, 1)
cursor_close = _function("cursor_close", None, 1)

# The counts leave out the error, which comes last.
open_index = _maker("open", 2)
back_up = _action("back_up", 2)
view = _maker("view", 2)
close = _action("close", 1)
namespace = _maker("namespace", 2)
namespaces = _maker("namespaces", 1)
namespace_set_quota = _action("namespace_set_quota", 2)
namespace_drop = _action("namespace_drop", 2)
batch_create = _maker("batch_create", 1)
batch_put = _action("batch_put", 3)
batch_patch = _action("batch_patch", 3)
batch_require = _action("batch_require", 2)
batch_delete = _action("batch_delete", 2)
batch_commit = _action("batch_commit", 2)
search = _action("search", 9)
query = _maker("query", 2)
cursor_open = _maker("cursor_open", 2)
cursor_next = _maker("cursor_next", 2)
get = _maker("get", 2)
list_page = _maker("list", 2)
facets = _maker("facets", 2)
count = _action("count", 3)
settings = _maker("settings", 1)
stats = _maker("stats", 1)
text_stats = _maker("text_stats", 2)
add_all = _action("add_all", 2)
add_text_field = _action("add_text_field", 3)
add_vector_field = _action("add_vector_field", 3)
drop_vector_field = _action("drop_vector_field", 2)
calibrate = _action("calibrate", 4)
save = _action("save", 2)
refresh = _action("refresh", 2)
compact = _action("compact", 1)
check = _action("check", 1)


class _Error:
    def __init__(self) -> None:
        self.handle: int = _error_create()
        weakref.finalize(self, _error_free, self.handle).atexit = False  # type: ignore[misc]


class _PerThread(threading.local):
    def __init__(self) -> None:
        self.owner = _Error()
        self.error = self.owner.handle


this_thread = _PerThread()
_loaded_in = os.getpid()


def fail() -> NoReturn:
    """Raises the error of this thread's last call."""
    code = _error_code(this_thread.error)
    message = _error_message(this_thread.error).decode(errors="replace")
    if code == _CANNOT_RUN and os.getpid() != _loaded_in and "fork" in message:
        raise ForkError(
            "Winnow cannot run in a process that was forked after its first use. Start workers with "
            'multiprocessing.get_context("spawn") and open the index in each, or fork before you first use Winnow.'
        )
    raise _EXCEPTIONS.get(code, RuntimeError)(message)


def call(function: Callable[..., Any], *arguments: object) -> int:
    """Calls a function of the library, and raises its error if it fails."""
    result: int = function(*arguments, this_thread.error)
    return result or fail()


def c_path(path: str | os.PathLike[str]) -> bytes:
    """Returns a path as the system has it."""
    if b"\0" in (encoded := os.fsencode(path)):
        raise ValueError("a path may not hold a zero byte")
    return encoded


def c_name(name: object) -> bytes:
    """Returns a name as C reads it, which is up to the first zero."""
    if not isinstance(name, str):
        raise TypeError(f"a name must be a string, not {name!r}")
    if "\0" in name:
        raise ValueError(f"a name may not hold a zero character: {name!r}")
    return name.encode()


class LongCalls:
    """Runs the long calls on one index so that Ctrl-C gets through, and keeps track of those that it leaves running.

    Python handles a signal only on the main thread, between its own instructions. So another thread makes the call.
    """

    _TICK_SECONDS = 0.1

    def __init__(self) -> None:
        self._abandoned: list[threading.Thread] = []

    def run(self, work: Callable[[], T], tick: Callable[[], object] = lambda: None) -> T:
        """Returns what the work returns, and calls `tick` now and then meanwhile."""
        results: list[T] = []
        failures: list[BaseException] = []
        done = threading.Event()

        def attempt() -> None:
            try:
                results.append(work())
            except BaseException as failure:
                failures.append(failure)
            finally:
                done.set()

        worker = threading.Thread(target=attempt, name="winnow", daemon=True)
        try:
            try:
                worker.start()
            except RuntimeError:  # Python 3.12 starts no thread in a function that runs at exit
                attempt()
            while not done.wait(self._TICK_SECONDS):
                tick()
        except BaseException:
            self._abandoned.append(worker)
            raise
        if failures:
            raise failures.pop()
        return results.pop()

    def is_busy(self) -> bool:
        """Returns whether an interrupted call is still running."""
        return bool(self._abandoned) and not set(self._abandoned).isdisjoint(threading.enumerate())

    def release(self, free_handle: Callable[[], object]) -> None:
        """Frees a handle. That may wait for an interrupted call, so while there is one it happens in the background."""
        if self.is_busy():
            threading.Thread(target=free_handle, name="winnow", daemon=True).start()
        else:
            free_handle()


class Resource:
    """Owns a handle, which is freed by `close`, at the end of a `with` block, or when nothing refers to it."""

    def __init__(self, handle: int, free_handle: Callable[[int], object], long_calls: LongCalls) -> None:
        self._handle = handle
        self._long_calls = long_calls
        self._finalizer = weakref.finalize(self, _free_unless_busy, free_handle, handle, long_calls)

    def _detach(self) -> int:
        """Returns the handle for the caller to free, or 0 if it is freed already."""
        handle, self._handle = self._handle, 0
        return handle if self._finalizer.detach() else 0

    def _live(self) -> int:
        if not self._handle:
            raise ValueError(f"the {type(self).__name__.lower()} is closed")
        return self._handle

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            f"a winnow.{type(self).__name__} cannot be pickled or copied. Pass the directory instead, and open it "
            "in the other process with winnow.open(directory, read_only=True)."
        )


def _free_unless_busy(free_handle: Callable[[int], object], handle: int, long_calls: LongCalls) -> None:
    # This also runs at exit, which must not wait for a call that was interrupted.
    if not long_calls.is_busy():
        free_handle(handle)
