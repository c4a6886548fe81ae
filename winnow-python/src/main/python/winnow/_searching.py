"""The searches of a collection."""

import ctypes
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from winnow import _columns, _library
from winnow._columns import Id, Ids, selection
from winnow._library import Resource, call, this_thread
from winnow._results import Hits
from winnow._values import Options, take

T = TypeVar("T")
Part: TypeAlias = Literal["attributes", "texts", "payload", "vector"]
Neighbors: TypeAlias = tuple[NDArray[np.int64], NDArray[np.float32]]

# Past this many results a search takes long enough to repay the thread that lets Ctrl-C through.
_LONG_SEARCH = 2000

_FLOAT32 = np.dtype(np.float32)
_INT64 = np.dtype(np.int64)


class _Row:
    """Room for the results of one query. Copying them out costs less than finding the addresses of new arrays."""

    def __init__(self) -> None:
        self.ids, self.distances = np.empty(_LONG_SEARCH, _INT64), np.empty(_LONG_SEARCH, _FLOAT32)
        self.found = ctypes.c_size_t()
        self.addresses = self.ids.ctypes.data, self.distances.ctypes.data, ctypes.addressof(self.found)
        self.narrow(0)

    def narrow(self, length: int) -> None:
        """Makes views of this many results. Slicing is slow, and most searches find as many as the last."""
        self.length, self.found_ids, self.found_distances = length, self.ids[:length], self.distances[:length]


_spare_rows: list[_Row] = []


class Searchable(Resource):
    """The part of `Collection` that searches."""

    def search(
        self,
        queries: ArrayLike,
        k: int = 10,
        *,
        where: str | None = None,
        params: Sequence[Any] = (),
        ids: Ids | None = None,
        on: str | None = None,
        recall: float | None = None,
        window: int | None = None,
    ) -> Neighbors:
        """Finds the k nearest documents that pass a filter, for one query or for many on all processors.

        Args:
            queries: a vector, or a row for each query.
            k: the most results for each.
            where: a filter.
            params: a value for each `?` of the filter.
            ids: the only ids or keys that may be returned.
            on: a field of named vectors, to search in place of the main ones.
            recall: the mean recall to meet, 0.98 by default. 1 is an exact search.
            window: an effort set by hand in place of a recall, like hnswlib's `ef`.

        Returns:
            Ids and distances, nearest first, with the shape (n,) for one query and (queries, n) for many. n is k, or
            the number of matches if that is less. Nothing is ever padded.
        """
        # One query is answered in tens of microseconds, so its way through here is kept short.
        vectors = queries if type(queries) is np.ndarray and queries.dtype is _FLOAT32 else _columns.floats(queries)
        is_short = vectors.ndim == 1 and type(k) is int and 0 < k < _LONG_SEARCH and recall != 1
        is_plain = is_short and ids is None and on is None and recall is None and window is None
        if is_plain and where is None and not len(params):
            record = None
        elif is_plain and type(where) is str and type(params) in (list, tuple):
            record = Options({"where": where, "params": params})
        else:
            options = selection(where, params, ids) | {"on": on, "recall": recall, "window": window}
            if not is_short:
                return self._search_many(_columns.floats(vectors), k, options)
            record = Options(options)
        try:
            row = _spare_rows.pop()
        except IndexError:
            row = _Row()
        handle, packed = self._handle or self._live(), record and record._as_parameter_
        to_ids, to_distances, to_found = row.addresses
        if not _library.search(
            handle, vectors.tobytes(), 1, len(vectors), k, packed, to_ids, to_distances, to_found, this_thread.error
        ):
            _library.fail()
        if row.found.value != row.length:
            row.narrow(row.found.value)
        results = row.found_ids.copy(), row.found_distances.copy()
        _spare_rows.append(row)
        return results

    def _search_many(self, vectors: NDArray[np.float32], k: int, options: dict[str, Any]) -> Neighbors:
        matrix = np.atleast_2d(vectors)
        if operator.index(k) < 1:
            raise ValueError(f"k must be at least 1, not {k}")
        width = int(k) if k < _LONG_SEARCH else min(int(k), max(len(self), 1))
        ids, distances = np.empty((len(matrix), width), _INT64), np.empty((len(matrix), width), _FLOAT32)
        found = np.empty(len(matrix), np.uintp)

        def search(handle: int, record: Options) -> int:
            # The arrays are named here so that they outlive a call that Ctrl-C leaves running.
            outputs = (array.ctypes.data for array in (ids, distances, found))
            return call(_library.search, handle, matrix.ctypes.data, *matrix.shape, width, record, *outputs)

        self._run_search(search, options, is_long=ids.size >= _LONG_SEARCH)
        # Rows differ in length only if a write came between the parts of a very large call.
        results = (0 if vectors.ndim == 1 else slice(None), slice(int(found.min(initial=width))))
        return np.ascontiguousarray(ids[results]), np.ascontiguousarray(distances[results])

    def _run_search(self, search: Callable[[int, Options], T], options: dict[str, Any], *, is_long: bool) -> T:
        """Runs a search so that Ctrl-C cancels it, if it may take long."""
        handle = self._live()
        if not is_long and options.get("recall") != 1:
            return search(handle, Options(options))
        cancelled = ctypes.c_bool()
        record = Options(options | {"cancel": cancelled})
        try:
            return self._long_calls.run(lambda: search(handle, record))
        finally:
            cancelled.value = True

    def query(
        self,
        vector: ArrayLike | None = None,
        k: int | None = None,
        *,
        text: str | Mapping[str, str] | None = None,
        named_vectors: Mapping[str, ArrayLike] | None = None,
        like: Id | Ids | None = None,
        unlike: Id | Ids | None = None,
        radius: float | None = None,
        where: str | None = None,
        params: Sequence[Any] = (),
        ids: Ids | None = None,
        on: str | None = None,
        fusion: Literal["reciprocal_rank", "weighted_scores"] | None = None,
        weights: Sequence[float] | None = None,
        fusion_depth: int | None = None,
        distinct_by: str | None = None,
        group_by: str | None = None,
        group_size: int | None = None,
        mmr: float | None = None,
        mmr_candidates: int | None = None,
        fields: Sequence[str] | None = None,
        include: Sequence[Part] | None = None,
        recall: float | None = None,
        window: int | None = None,
        timeout: float | None = None,
    ) -> Hits:
        """Runs one query of any kind, and returns hits with their documents.

        Args:
            vector: what to be near.
            k: the most hits, 10 by default.
            text: words to rank by, in the field "text" or by field. With a vector as well, the query is hybrid.
            named_vectors: more vectors to be near, by field. Several parts are fused, as in a hybrid query.
            like: ids or keys of stored documents to be near, which are themselves left out.
            unlike: those of documents to be far from.
            radius: in place of k, the greatest distance.
            where: a filter.
            params: a value for each `?` of the filter.
            ids: the only ids or keys that may be returned.
            on: a field of named vectors, to search in place of the main ones.
            fusion: how a hybrid query makes one ranking of its parts. The default is by reciprocal rank.
            weights: one for each part: the vector, the named vectors, and then the texts.
            fusion_depth: the least number of results that each part is asked for.
            distinct_by: an attribute, of whose every value only the best hit is returned.
            group_by: an attribute. The result then has k `groups`, one for each value.
            group_size: the most hits in a group, 3 by default.
            mmr: picks hits that differ, by maximal marginal relevance. At 1 only relevance counts, at 0 only variety.
            mmr_candidates: how many of the best results to pick from.
            fields: the only attributes, texts and named vectors to return.
            include: the parts of each document to return. By default all but the vectors.
            recall: as in `search`.
            window: as in `search`.
            timeout: seconds after which the best hits so far are returned, marked `cut_short`.
        """
        options = selection(where, params, ids) | {
            "vector": None if vector is None else _columns.one_vector(vector),
            "k": k,
            "text": text,
            "fusion": fusion,
            "weights": weights,
            "fusion_depth": fusion_depth,
            "radius": radius,
            "on": on,
            "named_vectors": named_vectors and {field: _columns.one_vector(v) for field, v in named_vectors.items()},
            "like": _examples(like),
            "unlike": _examples(unlike),
            "distinct_by": distinct_by,
            "group_by": group_by,
            "group_size": group_size,
            "mmr": mmr,
            "mmr_candidates": mmr_candidates,
            "fields": fields,
            "include": include,
            "recall": recall,
            "window": window,
            "timeout": timeout,
        }
        is_long = radius is not None or (k or 0) >= _LONG_SEARCH
        return self._run_search(lambda *on: Hits(take(call(_library.query, *on))), options, is_long=is_long)

    def query_pages(
        self,
        vector: ArrayLike | None = None,
        size: int = 100,
        *,
        text: str | Mapping[str, str] | None = None,
        where: str | None = None,
        params: Sequence[Any] = (),
        include: Sequence[Part] | None = None,
    ) -> Iterator[Hits]:
        """Yields every match once, best first, a page at a time, from the index as it was at the first page."""
        options = {"vector": None if vector is None else _columns.one_vector(vector), "text": text, "include": include}
        cursor = call(_library.cursor_open, self._live(), Options(selection(where, params) | options))
        try:
            while page := Hits(take(call(_library.cursor_next, cursor, operator.index(size)))):
                yield page
        finally:
            _library.cursor_close(cursor)

    def count(self, where: str | None = None, params: Sequence[Any] = ()) -> int:
        """Returns the number of documents that pass a filter."""
        count = ctypes.c_size_t()
        call(_library.count, self._live(), Options(selection(where, params)), ctypes.byref(count))
        return count.value

    def __len__(self) -> int:
        return self.count()

    def __bool__(self) -> bool:
        return True  # An empty index is still an index.


def _examples(names: Id | Ids | None) -> object:
    return None if names is None else next(iter(_columns.names(names).values()))
