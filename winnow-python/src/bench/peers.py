"""The contenders of bench.py. Each gives ways to search, and a way is a function of an effort and the queries."""

import ctypes
from functools import partial

import faiss
import hnswlib
import numpy as np

K = 10


def winnow_way(index, bound):
    where = {"where": "bucket < ?", "params": [bound]} if bound else {}
    return lambda window, queries: index.search(queries, K, window=window, **where)[0]


def hnswlib_ways(rows, cache):
    index, file = hnswlib.Index("cosine", rows.shape[1]), cache / "hnswlib"
    if not file.exists():
        index.init_index(len(rows), M=16, ef_construction=200)
        index.add_items(rows)
        index.save_index(str(file))
        return hnswlib_ways(rows, cache)
    index.load_index(str(file))

    def search(ef, queries):
        index.set_ef(ef)
        return index.knn_query(queries, K, num_threads=1)[0]

    return {"hnswlib": search}


def faiss_index(kind, rows, cache):
    file = cache / f"faiss-{faiss.__version__}-{kind}"
    if not file.exists():
        faiss.omp_set_num_threads(2)
        index = faiss.index_factory(rows.shape[1], kind, faiss.METRIC_INNER_PRODUCT)
        index.train(rows[:40_000])
        index.add(rows)
        faiss.write_index(index, str(file))
    faiss.omp_set_num_threads(1)
    return faiss.read_index(str(file))


def faiss_ways(rows, passes, cache):
    """The bitmap of what passes is made here, outside the timing."""
    bitmap = np.packbits(passes, bitorder="little")
    selector = faiss.IDSelectorBitmap(bitmap)
    lists = f"IVF{2 ** round(np.log2(len(rows)) / 2 + 1)}"

    def with_selector(kind):
        index = faiss_index(kind, rows, cache)

        def search(effort, queries):
            if kind.startswith("IVF"):
                parameters = faiss.SearchParametersIVF(sel=selector, nprobe=effort)
            else:
                index.hnsw.efSearch = effort  # which some versions read in place of the parameter
                parameters = faiss.SearchParametersHNSW(sel=selector, efSearch=effort)
            return index.search(queries, K, params=parameters)[1]

        return search

    ways = {kind: with_selector(kind) for kind in (f"{lists},Flat", f"{lists},SQ8", "HNSW16")}
    codes = faiss_index(f"{lists},PQ{rows.shape[1] // 2}x4fs", rows, cache)

    def fast_scan(nprobe, queries):
        """FastScan takes a selector only in later versions. This asks for more, filters, and reranks what is left."""
        codes.nprobe = nprobe
        found = np.full((len(queries), K), -1)
        for row, candidates in enumerate(codes.search(queries, int(4 * K / passes.mean()))[1]):
            kept = candidates[(candidates >= 0) & passes[candidates]]
            best = kept[np.argsort(rows[kept] @ -queries[row])[:K]]
            found[row, : len(best)] = best
        return found

    return {f"Faiss {kind}": search for kind, search in (ways | {f"{lists},PQ FastScan": fast_scan}).items()}


class NewerFaiss:
    """The FastScan indexes that `./bench peers` has left in its cache, which are those of a current Faiss with SIMD.

    conda-forge has no such build for Python, so this calls that benchmark's driver, once for each query.
    """

    FORMS = (("faiss_pq1", "1 bit", 100), ("faiss_pq2", "2 bits", 40))  # with the number that each reranks

    def __init__(self, cache, rows):
        self.indexes = {}
        files = [cache / "indexes/wide" / folder / "index.bin" for folder, _, _ in self.FORMS]
        has_all_rows = (cache / "data/wide/base.fvecs").stat().st_size == rows.nbytes + 4 * len(rows)
        if not (has_all_rows and all(file.exists() for file in files)):
            print("\nLeft out: a current Faiss. It needs all the rows, and ./bench peers --peers faiss_pq1,faiss_pq2.")
            return
        self.driver = ctypes.CDLL(cache / "peers/libfaiss_driver.so")
        pointer, integer = ctypes.c_void_p, ctypes.c_int
        self.driver.peer_load.restype = pointer
        self.driver.peer_select.argtypes = [pointer, pointer, integer]
        self.driver.peer_search.argtypes = [pointer, pointer, integer, integer, integer, integer, pointer]
        for file, (_, bits, reranked) in zip(files, self.FORMS, strict=True):
            index = self.driver.peer_load(bytes(file), rows.shape[1], True)
            self.indexes[f"current Faiss FastScan, {bits}, reranks {reranked}"] = index, reranked // K

    def ways(self, passes):
        groups = passes.astype(np.int16)
        for index, _ in self.indexes.values():
            self.driver.peer_select(index, groups.ctypes.data, 2)
        return {name: partial(self.search, *index) for name, index in self.indexes.items()}

    def search(self, index, k_factor, nprobe, queries):
        found = np.empty((len(queries), K), np.int64)
        query, ids = queries.ctypes.data, found.ctypes.data
        for row in range(len(queries)):
            self.driver.peer_search(index, query + row * queries.strides[0], K, nprobe, 1, k_factor, ids + row * 8 * K)
        return found


def versions():
    return f"hnswlib from {hnswlib.__file__}; Faiss {faiss.__version__} ({faiss.get_compile_options().strip()})"
