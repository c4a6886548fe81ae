"""Documents that can be searched and changed: a whole index, or a view of one."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, overload

from winnow import _columns, _library
from winnow._batch import Batch
from winnow._columns import Id, Ids, Matrix, Table, Texts, selection
from winnow._library import LongCalls, call
from winnow._results import Document, Facets, Page
from winnow._searching import Part, Searchable
from winnow._values import Options, take

# Documents that cross from the library at once.
_PAGE = 2000

# Each page of a listing is a pass over the index, so those of a long one grow.
_MOST_PAGES = 256


def _close_quietly(handle: int) -> None:
    _library.close(handle, None)


class Collection(Searchable):
    """Documents that can be searched and changed: an `Index`, a `Namespace`, or a view of either.

    Any number of threads may call any method. When a write returns, every later call sees it, and on a directory it
    survives a crash. Bad input raises `ValueError` or `TypeError`, and changes nothing.

    A filter, `where`, is written like SQL's WHERE clause, with a `?` for each of `params`.
    """

    def __init__(self, handle: int, parent: "Collection | None" = None) -> None:
        super().__init__(handle, _close_quietly, LongCalls() if parent is None else parent._long_calls)
        self._root: Collection | None = parent and (parent._root or parent)

    def add(
        self,
        ids: Id | Ids,
        vectors: Matrix | None = None,
        attributes: Table | None = None,
        *,
        texts: Texts | None = None,
        named_vectors: Mapping[str, Matrix] | None = None,
        keys: str | Iterable[str | None] | None = None,
        payloads: bytes | str | Iterable[bytes | str | None] | None = None,
        if_absent: bool = False,
        where: str | None = None,
        params: Sequence[Any] = (),
        progress: bool | None = None,
    ) -> int:
        """Adds documents as one write, in place of any with the same id or key. Returns how many it wrote.

        Args:
            ids: integers, or strings, which are keys. With a single one, each other argument is that document's.
            vectors: a row for each id, of any real type and any stride. In a list, None is a document without one.
            attributes: what filters test: a dict of columns, a pandas DataFrame, an Arrow table, or a list of dicts.
                None, NaN and NaT are missing values.
            texts: what a text query searches: a column for the field "text", or a table with a column for each field.
            named_vectors: more vectors, by the field that `Index.add_vector_field` has added.
            keys: names to go with integer ids.
            payloads: bytes that are stored and never searched. A string is stored as UTF-8.
            if_absent: passes over the documents whose id or key is there.
            where: writes a document only in place of one that passes this filter.
            params: a value for each `?` of the filter.
            progress: whether to show a bar. By default a long load shows one in a terminal or a notebook.
        """
        with self.batch(progress=progress) as batch:
            batch.add(
                ids,
                vectors,
                attributes,
                texts=texts,
                named_vectors=named_vectors,
                keys=keys,
                payloads=payloads,
                if_absent=if_absent,
                where=where,
                params=params,
            )
            return batch.commit()

    def patch(
        self,
        ids: Id | Ids | None = None,
        attributes: Table | None = None,
        *,
        named_vectors: Mapping[str, Matrix] | None = None,
        where: str | None = None,
        params: Sequence[Any] = (),
    ) -> int:
        """Sets some attributes or named vectors, and leaves the rest. Returns how many such changes took effect.

        Args:
            ids: ids or keys. Without them, all that passes the filter is patched.
            attributes: as in `add` with several ids, and otherwise a dict of values. A missing value removes its name.
            named_vectors: as in `add`. These take ids and no filter.
            where: a filter that a document must pass, such as "version() = ?".
            params: a value for each `?` of the filter.
        """
        with self.batch() as batch:
            batch.patch(ids, attributes, named_vectors=named_vectors, where=where, params=params)
            return batch.commit()

    def delete(self, ids: Id | Ids | None = None, *, where: str | None = None, params: Sequence[Any] = ()) -> int:
        """Deletes documents by id, by key or by filter, as one write. Returns how many there were."""
        with self.batch() as batch:
            batch.delete(ids, where=where, params=params)
            return batch.commit()

    def batch(self, *, progress: bool | None = None) -> Batch:
        """Starts writes that take effect together, at the end of a `with` block."""
        root = self._root or self
        return Batch(
            call(_library.batch_create, self._live()),
            self._long_calls,
            lambda: int(take(call(_library.stats, root._live()))["unlinked"]),
            progress,
        )

    @overload
    def get(self, ids: Id, *, include: Sequence[Part] | None = None) -> Document | None: ...  # type: ignore[overload-overlap]

    @overload
    def get(self, ids: Ids, *, include: Sequence[Part] | None = None) -> list[Document | None]: ...

    def get(self, ids: Id | Ids, *, include: Sequence[Part] | None = None) -> Document | list[Document | None] | None:
        """Returns the document with an id or a key, or None. Given several, it returns a list in their order.

        `include` names the parts to return. By default all come but the vectors.
        """
        ((kind, names),) = _columns.names(ids).items()
        documents: list[Document | None] = []
        for first in range(0, len(names), _PAGE):
            records = self._ask(_library.get, {kind: names[first : first + _PAGE], "include": include})
            documents += [record and Document(**record) for record in records]
        return documents[0] if _columns.is_one(ids) else documents

    def listing(
        self,
        where: str | None = None,
        params: Sequence[Any] = (),
        *,
        order_by: str | None = None,
        descending: bool = False,
        size: int = 100,
        after: str | None = None,
        skip: int = 0,
        include: Sequence[Part] | None = None,
    ) -> Page:
        """Returns one page of the documents that pass a filter. Nothing is held between pages.

        Args:
            where: a filter.
            params: a value for each `?` of the filter.
            order_by: an attribute. Documents that lack it come last. By default the order is that of the ids.
            descending: puts the attribute's greatest value first.
            size: the most documents in the page.
            after: the `next_token` of the page before.
            skip: documents to pass over first. Unlike a token, this costs as much as listing them.
            include: the parts of each document to return. By default all but the vectors.
        """
        options = {"order_by": order_by, "descending": descending or None, "size": size, "after": after, "skip": skip}
        return Page(self._ask(_library.list_page, selection(where, params) | options | {"include": include}))

    def documents(
        self, where: str | None = None, params: Sequence[Any] = (), *, include: Sequence[Part] | None = None
    ) -> Iterator[Document]:
        """Yields the documents that pass a filter, in the order of their ids. It may see writes made meanwhile."""
        after, size = None, _PAGE
        while True:
            page = self.listing(where, params, size=size, after=after, include=include)
            size = max(_PAGE, page.total // _MOST_PAGES)
            yield from page
            if (after := page.next_token) is None:
                return

    def facets(
        self,
        where: str | None = None,
        params: Sequence[Any] = (),
        *,
        values: Sequence[str] = (),
        top: int = 10,
        ranges: Mapping[str, Sequence[Any]] | None = None,
        bounds: Sequence[str] = (),
    ) -> Facets:
        """Counts the documents that pass a filter.

        Args:
            where: a filter.
            params: a value for each `?` of the filter.
            values: the attributes to count by value.
            top: how many of the commonest values to return for each.
            ranges: for each attribute to count by range, the edges in ascending order.
            bounds: the attributes whose least and greatest values are wanted.
        """
        options = {"values": values, "top": top, "ranges": ranges, "bounds": bounds}
        answer = self._ask(_library.facets, selection(where, params) | options)
        for name, counts in answer["values"].items():
            answer["values"][name] = [(count["value"], count["count"]) for count in counts]
        return Facets(**answer)

    def _ask(self, function: Callable[..., Any], options: Mapping[str, object]) -> Any:
        return take(call(function, self._live(), Options(options)))

    def scoped_to(self, where: str, params: Sequence[Any] = ()) -> "Collection":
        """Returns a view of the documents that pass a filter. Through it no others can be read, changed or deleted."""
        if not isinstance(where, str):
            raise TypeError(f"a view needs a filter, not {where!r}")
        return Collection(call(_library.view, self._live(), Options(selection(where, params))), self)

    @property
    def settings(self) -> dict[str, Any]:
        """What was fixed when the index was created: its dimension, metric and so on, and its `vector_fields`."""
        return dict(take(call(_library.settings, self._live())))

    def __contains__(self, id_or_key: Id) -> bool:
        return self.get(id_or_key, include=()) is not None
