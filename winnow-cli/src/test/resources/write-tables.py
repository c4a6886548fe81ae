"""Writes one table with each of pandas, PyArrow, Polars and DuckDB, into writers/ beside this file.

WritersTest expects the same documents from every file there. PostgreSQL 15 wrote postgres.csv.
It also writes files of rarer types, and ones that must be refused, into odd/.
"""

import base64
import datetime as dt
import decimal
import os
import uuid
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import safetensors.numpy

os.chdir(Path(__file__).parent / "writers")
vectors = np.array([[0.1, -0.2, 0.3], [0.5, 0.25, -1e-5], [0.7, 0.8, 0.9]], dtype="f4")
table = pa.table(
    {
        "id": [1, 2, 3],
        "name": ['say "hi", it\'s', "Zoë/1+1", "x y"],
        "price": [19.9, None, 3.0],
        "open": [True, False, True],
        "day": [dt.date(2024, 1, 31), dt.date(2023, 12, 1), None],
        "seen": [dt.datetime(2024, 1, 31, 10, 30, 0, 250000, tzinfo=dt.UTC), None, None],
        "tags": [["red", "dark blue", "it's", "a,b"], [], ["7"]],
        "sizes": [[1, 2, 30], [4], None],
        "embedding": pa.array(list(vectors)),
    }
)

frame = table.to_pandas().set_index(pd.RangeIndex(1, 4, name="id")).drop(columns="id")
frame.to_parquet("pandas.parquet")
frame.to_feather("pandas.feather")
frame.to_csv("pandas.csv")
frame.assign(embedding=[base64.b64encode(v).decode() for v in vectors]).to_csv("pandas-base64.csv.gz")

fixed = table.set_column(8, "embedding", table["embedding"].cast(pa.list_(pa.float32(), 3)))
pq.write_table(fixed, "pyarrow-lz4.parquet", compression="lz4", data_page_version="2.0", row_group_size=2)
pq.write_table(table.set_column(8, "embedding", pa.array([v.tobytes() for v in vectors])), "pyarrow-bytes.parquet")
pq.write_to_dataset(table, "pyarrow-parts", ["open", "day"], basename_template="part-{i}.parquet")
Path("pyarrow-parts/_SUCCESS").touch()
coded = fixed.set_column(1, "name", table["name"].dictionary_encode())
with pa.ipc.new_file("pyarrow-zstd.arrow", coded.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as file:
    file.write_table(coded, max_chunksize=2)
with pa.ipc.new_stream("pyarrow.arrows", coded.schema) as stream:
    stream.write_table(coded)

pl.from_arrow(table).write_parquet("polars.parquet")
pl.from_arrow(table).write_ipc("polars.arrow")
pl.from_arrow(table).write_ndjson("polars.jsonl")

duckdb.sql("SET TimeZone = 'UTC'")
for name in ("duckdb.csv", "duckdb.json", "duckdb.parquet"):
    duckdb.sql(f"COPY (FROM fixed) TO '{name}'")

os.chdir("../odd")
one = {"embedding": [[1.0, 2.0]]}
rare = {
    "id": pa.array([1], pa.uint16()),
    "big": pa.array([2**64 - 1], pa.uint64()),
    "unsigned": pa.array([2**32 - 1], pa.uint32()),
    "decimal": [decimal.Decimal("-1.25")],
    "time": [dt.time(1, 2, 3)],
    "local": pa.array([1700000000123456789], pa.timestamp("ns")),
    "uuid": pa.array([uuid.UUID(int=5).bytes], pa.uuid()),
    "struct": [{"a": 1, "b": {"c": ["x"]}}],
    "map": pa.array([[("k", 1.5)]], pa.map_(pa.string(), pa.float32())),
    "nothing": [None],
    "dotted.name": pa.array([[False, True]], pa.large_list(pa.bool_())),
    "embedding": pa.array(list(np.array([[1, 2]], "f2"))),
}
for name, columns in {"rare": rare, "objects": {**one, "parts": [[{"a": 1}]]}}.items():
    pq.write_table(pa.table(columns), f"{name}.parquet", store_schema=False)
    written = pa.table(columns)
    with pa.ipc.new_file(f"{name}.arrow", written.schema) as file:
        file.write_table(written)
pq.write_table(pa.table({**one, "at": [dt.datetime(2020, 1, 1, 1, tzinfo=dt.UTC)]}), "int96.parquet", flavor="spark")
pq.write_table(pa.table(one), "brotli.parquet", compression="brotli")
frame[["open", "embedding"]].to_parquet("index-lost", partition_cols=["open"], basename_template="{i}.parquet")
pd.DataFrame({"embedding": [[1.0, 2.0, 3.0]] * 3}, index=range(100, 103)).to_parquet("numbered-from-100.parquet")
np.savez_compressed("labelled.npz", ids=["a", "bé", "c"], X=vectors[:, None, :], y=[1, 2, 3], model="m")
np.savez("two.npz", first=vectors, second=vectors)
np.savez("pickled.npz", vectors=vectors, names=np.array(["a", 1, None], object))
safetensors.numpy.save_file({"embeddings": vectors, "ids": np.array([5, 6, 7])}, "labelled.safetensors")
pd.DataFrame({**one, "text": ["ab" * 100_000]}).to_feather("long.feather")

laps = {"all": [dt.timedelta(seconds=-1), dt.timedelta(days=2)], "best": 1}
timed = {**one, "count": [7], "took": [dt.timedelta(seconds=90.5)], "laps": [laps]}
pd.DataFrame(timed).to_parquet("durations-pandas.parquet")
pd.DataFrame(timed).astype({"took": "timedelta64[ms]"}).to_feather("durations-pandas.feather")
pl.DataFrame(timed).cast({"took": pl.Duration("ns")}).write_parquet("durations-polars.parquet")
months = pd.DataFrame({**one, "month": [pd.Period("2024-01")]})
months.to_parquet("periods.parquet")
months.to_feather("periods.feather")
seen = pd.to_datetime(["2024-01-31 10:30", "1969-12-31 00:00"])
dated = pd.DataFrame({"embedding": [[1.0, 2.0]] * 2, "seen_at": seen, "year": [2024, 1969]})
for unit in ("s", "ms", "us", "ns"):
    dated.to_json(f"epoch-{unit}.jsonl", orient="records", lines=True, date_format="epoch", date_unit=unit)
