import threading

import numpy as np
import pytest

import winnow


def exact_distances(metric, rows, queries):
    rows, queries = rows.astype(float), queries.astype(float)
    if metric == "euclidean":
        return ((queries[:, None] - rows) ** 2).sum(axis=2)
    if metric == "dot":
        return -queries @ rows.T
    return 1 - queries @ rows.T / np.outer(np.linalg.norm(queries, axis=1), np.linalg.norm(rows, axis=1))


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "dot"])
def test_filtered_searches_agree_with_numpy(metric, rng):
    rows, queries = rng.standard_normal((5000, 24)), rng.standard_normal((250, 24))
    ids = rng.permutation(10**6)[:5000] - 500_000
    brands, prices = rng.choice(["o'neil", "acme", "x' OR TRUE"], 5000), rng.uniform(0, 100, 5000)
    truth = exact_distances(metric, rows, queries)
    truth[:, (brands != "o'neil") | (prices >= 50)] = np.inf
    nearest = truth.argsort(axis=1)[:, :10]
    where = {"where": "brand = ? AND price < ?", "params": ["o'neil", 50]}

    with winnow.open(dimension=24, metric=metric) as index:
        index.add(ids, rows, {"brand": brands, "price": prices})
        found, distances = index.search(queries, k=10, recall=1, **where)
        approximate, _ = index.search(queries, k=10, **where)
        one, one_distances = index.search(queries[3], k=10, **where)
        index.check()

    assert (found.dtype, distances.dtype) == (np.int64, np.float32)
    np.testing.assert_array_equal(found, ids[nearest])
    np.testing.assert_allclose(distances, np.take_along_axis(truth, nearest, 1), rtol=1e-4, atol=1e-5)
    assert np.mean([np.isin(a, b) for a, b in zip(approximate, found, strict=True)]) >= 0.98
    np.testing.assert_array_equal(one, approximate[3])
    assert one_distances.shape == (10,)


@pytest.mark.parametrize(
    "convert",
    [
        lambda a: a.astype(np.float64),
        lambda a: a.astype(np.float16),
        lambda a: a.astype(">f4"),
        lambda a: a.astype(np.int8),
        np.asfortranarray,
        lambda a: np.repeat(a, 2, axis=-1)[..., ::2],
        lambda a: a[..., ::-1].copy()[..., ::-1],
        lambda a: np.frombuffer(a.tobytes(), np.float32).reshape(a.shape),
        lambda a: a.tolist(),
    ],
)
def test_any_type_and_stride_gives_the_same_answer(index, vectors, convert):
    whole = np.round(vectors * 10)
    index.add(range(200), convert(whole))
    assert index.search(convert(whole[:50]), 1)[0].tolist() == [[i] for i in range(50)]
    assert [array.tolist() for array in index.search(convert(whole[9]), 1)] == [[9], [0]]
    np.testing.assert_array_equal(index.get(9, include=["vector"]).vector, whole[9])


def test_short_rows_are_short_and_never_padded(index, vectors):
    assert index.search(vectors[0])[0].shape == (0,)
    assert index.search(vectors)[0].shape == (200, 0)
    index.add([-1, 0, 2**63 - 1], vectors[:3], {"n": [1, 2, 3]})
    ids, distances = index.search(vectors[:4], k=10, where="n != 2")
    assert ids.shape == distances.shape == (4, 2)
    assert ids[0].tolist() == [-1, 2**63 - 1]
    assert index.search(vectors[0], k=10**12)[0].shape == (3,)
    assert index.search(vectors[:1], k=2)[0].shape == (1, 2)
    assert index.search(vectors[:0], k=2)[0].shape == (0, 2)


def test_a_call_too_large_for_one_round_keeps_its_order(index, rng):
    rows = rng.standard_normal((1500, 16))
    index.add(np.arange(1500), rows)
    ids, _ = index.search(rows[:300], k=1500)
    assert ids[:, 0].tolist() == list(range(300))
    assert (np.sort(ids, axis=1) == np.arange(1500)).all()


def test_ids_and_keys_limit_a_search(index, vectors):
    index.add(range(200), vectors, keys=[f"k{i}" for i in range(200)])
    assert sorted(index.search(vectors[0], ids={5, 6, 999})[0]) == [5, 6]
    assert sorted(index.search(vectors[0], ids=["k7", "k8"])[0]) == [7, 8]
    assert len(index.search(vectors[0], ids=[])[0]) == 0


def test_a_query_returns_documents(index, vectors):
    index.add([f"k{i}" for i in range(200)], vectors, {"file": np.arange(200) // 50}, payloads=map(str, range(200)))
    best = index.query(vectors[60], 3)[0]
    assert (best.key, best.distance, best.attributes, best.payload, best.vector) == ("k60", 0, {"file": 1}, b"60", None)
    assert index.query(vectors[60], include=[])[0].payload == b""
    assert sorted(hit.attributes["file"] for hit in index.query(vectors[0], distinct_by="file")) == [0, 1, 2, 3]

    truth = exact_distances("euclidean", vectors, vectors[:1])[0]
    assert {hit.key for hit in index.query(vectors[0], radius=20)} == {f"k{i}" for i in np.flatnonzero(truth <= 20)}
    pages = list(index.query_pages(vectors[0], 64, where="file < 3"))
    assert [len(page) for page in pages] == [64, 64, 22]
    assert [hit.key for page in pages for hit in page] == [f"k{i}" for i in truth[:150].argsort()]
    assert not index.query(vectors[0], timeout=3600).cut_short


def test_groups_examples_and_fields(index, vectors):
    index.add(range(200), vectors, {"file": np.arange(200) % 7, "n": 1}, keys=[f"k{i}" for i in range(200)])
    order = exact_distances("euclidean", vectors, vectors[:1])[0].argsort()
    files = list(dict.fromkeys(order % 7))[:3]
    groups = index.query(vectors[0], 3, group_by="file", group_size=2).groups
    assert [(file, [hit.id for hit in hits]) for file, hits in groups] == [
        (f, [*order[order % 7 == f][:2]]) for f in files
    ]

    assert [hit.id for hit in index.query(like="k0", k=3)] == [*order[1:4]]
    between = 2 * vectors[:2].mean(axis=0) - vectors[2]
    assert index.query(like=[0, 1], unlike="k2")[0].id == index.search(between, where="id() NOT IN (0, 1, 2)")[0][0]
    assert index.query(vectors[0], fields=["n"])[0].attributes == {"n": 1}


def test_named_vectors_are_added_searched_fused_and_dropped(index, vectors):
    images = vectors[::-1, :4]
    index.add_vector_field("image", dimension=4, metric="cosine")
    index.add(range(100), vectors[:100], named_vectors={"image": images[:100]})
    index.add([100, 101], vectors[100:102], named_vectors={"image": [None, images[101]]})
    assert index.count("has_vector(image)") == 101
    assert index.patch(100, named_vectors={"image": images[100]}) == 1

    nearest = exact_distances("cosine", images[:102], images[95:105]).argsort()[:, :5]
    np.testing.assert_array_equal(index.search(images[95:105], 5, on="image")[0], nearest)
    assert index.query(like=95, on="image")[0].id == nearest[0, 1]
    best = index.query(vectors[7], named_vectors={"image": images[7]}, include=["vector"])[0]
    assert (best.id, [part["field"] for part in best.parts]) == (7, [None, "image"])
    np.testing.assert_allclose(best.named_vectors["image"], images[7], rtol=1e-6)

    assert index.settings["vector_fields"]["image"]["dimension"] == 4
    index.drop_vector_field("image")
    with pytest.raises(ValueError, match="image"):
        index.query(named_vectors={"image": images[0]})


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"queries": np.ones(15)}, ValueError, "15"),
        ({"queries": np.ones((2, 32))}, ValueError, "32"),
        ({"queries": np.ones((2, 2, 16), np.float32)}, ValueError, "shape"),
        ({"queries": np.full(16, np.nan)}, ValueError, "NaN"),
        ({"queries": np.ones(16, complex)}, TypeError, "real numbers"),
        ({"queries": "words"}, ValueError, "shape"),
        ({"k": 0}, ValueError, "k must"),
        ({"k": 2.5}, TypeError, "integer"),
        ({"where": "n <"}, ValueError, "position"),
        ({"where": "n = ?"}, ValueError, "param"),
        ({"params": [1]}, ValueError, "params"),
        ({"where": "n IN (?, ?)", "params": np.ones(2)}, TypeError, "list"),
        ({"where": "n = ?", "params": "a"}, TypeError, "list"),
        ({"where": "n = ?", "params": [2**63]}, ValueError, "64-bit"),
        ({"where": "n = ?", "params": [object()]}, TypeError, "object"),
        ({"where": "n = ?", "params": ["7"]}, ValueError, "'n'"),
        ({"recall": 2}, ValueError, "recall"),
        ({"recall": 0.9, "window": 10}, ValueError, "not both"),
    ],
)
def test_a_bad_search_names_its_cause(index, vectors, arguments, error, message):
    index.add(1, vectors[0], {"n": 7})
    with pytest.raises(error, match=message):
        index.search(**{"queries": vectors[0]} | arguments)


def test_threads_share_an_index_and_keep_their_own_errors(index, vectors):
    outcomes = {}

    def work(number):
        index.add(number, vectors[number])
        messages = set()
        for _ in range(100):
            with pytest.raises(ValueError, match="16") as refusal:
                index.search(np.ones(100 + number))
            messages.add(str(100 + number) in str(refusal.value))
        outcomes[number] = (messages, index.search(vectors[number], 1)[0].tolist())

    threads = [threading.Thread(target=work, args=[number]) for number in range(6)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert outcomes == {number: ({True}, [number]) for number in range(6)}


@pytest.mark.parametrize(
    "values",
    [
        [-(2**63), 2**63 - 1, *range(38)],
        ["", "é", "😀 x", *map(str, range(37))],
        ["a\0b", "a", *map(str, range(38))],
        [0.5, *range(1, 40)],
    ],
)
def test_long_lists_arrive_whole(index, vectors, values):
    index.add(range(40), vectors[:40], {"value": values})
    assert [document.attributes["value"] for document in index.documents()] == values
    found, _ = index.search(vectors[0], 40, where="value IN ?", params=[values[::2]])
    assert sorted(found) == list(range(0, 40, 2))


def test_a_long_list_refuses_an_integer_that_does_not_fit(index):
    with pytest.raises(ValueError, match="does not fit"):
        index.count("value IN ?", [[*range(40), 2**63]])
