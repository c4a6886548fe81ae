package io.winnow.cli.table;

import io.jhdf.HdfFile;
import io.jhdf.api.Dataset;
import io.jhdf.api.Node;
import io.jhdf.filter.PipelineFilterWithData;
import io.winnow.Limits;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The data sets of an HDF5 file. Those of ann-benchmarks hold vectors in "train" and queries in "test". */
final class Hdf5 extends ArrayTable {
    private static final int NUMBERS_AT_ONCE = 1 << 20;

    private final HdfFile hdf;
    private final Map<String, String> metadata = new HashMap<>();

    private Hdf5(Input file, HdfFile hdf, Map<String, Array> arrays) {
        super(file, arrays);
        this.hdf = hdf;
        Optional.ofNullable(hdf.getAttributes().get("distance"))
                .ifPresent(distance -> metadata.put("distance", String.valueOf(distance.getData())));
    }

    static Hdf5 open(Input file, Use use, TableOptions options) {
        HdfFile hdf = file.decoding("HDF5", () -> new HdfFile(file.path()));
        try {
            return file.decoding("HDF5", () -> {
                // A name with a slash leads into a group, and then only that data set is read.
                String path = options.vectorColumns().stream()
                        .filter(name -> name.contains("/"))
                        .findFirst()
                        .orElse(null);
                Map<String, Node> nodes = path == null ? hdf.getChildren() : Map.of(path, hdf.getByPath(path));
                Map<String, Array> arrays = new TreeMap<>();
                nodes.forEach((name, node) -> {
                    if (node instanceof Dataset dataset && dataset.getDimensions().length > 0) {
                        arrays.put(name, array(file, dataset));
                    }
                });
                return new Hdf5(file, hdf, choose(file, arrays, use, options));
            });
        } catch (InputException e) {
            hdf.close();
            throw e;
        }
    }

    private static Array array(Input file, Dataset dataset) {
        int[] shape = dataset.getDimensions();
        Class<?> type = dataset.getJavaType();
        boolean isReadable = shape.length == 1
                ? type.isPrimitive() || type == String.class
                : shape.length == 2
                        && type.isPrimitive()
                        && type != boolean.class
                        && shape[1] >= 1
                        && shape[1] <= Limits.MAX_DIMENSION;
        return isReadable
                ? new Slices(file, dataset)
                : new Array.Unreadable(
                        shape[0], type.getSimpleName() + " values in the shape " + Arrays.toString(shape));
    }

    @Override
    public Map<String, String> metadata() {
        return metadata;
    }

    @Override
    public void close() {
        hdf.close();
    }

    /** A data set, of which a slice of rows at a time is on the heap. */
    private static final class Slices implements Array {
        private final Input file;
        private final Dataset dataset;
        private final int[] shape;
        private final int rowsAtOnce;
        private Object slice = new Object[0];
        private long first = -1;

        Slices(Input file, Dataset dataset) {
            this.file = file;
            this.dataset = dataset;
            this.shape = dataset.getDimensions();
            this.rowsAtOnce = NUMBERS_AT_ONCE / (isMatrix() ? shape[1] : 1);
        }

        @Override
        public long rows() {
            return shape[0];
        }

        @Override
        public boolean isMatrix() {
            return shape.length == 2;
        }

        @Override
        public Object cell(long row) {
            if (first != row - row % rowsAtOnce) {
                first = row - row % rowsAtOnce;
                String filters = dataset.getFilters().stream()
                        .map(PipelineFilterWithData::getName)
                        .collect(Collectors.joining(" and "));
                slice = file.decoding("HDF5" + (filters.isEmpty() ? "" : " with " + filters), this::readSlice);
            }
            Object value = java.lang.reflect.Array.get(slice, (int) (row - first));
            return switch (value) {
                case Integer _, Short _, Byte _ -> ((Number) value).longValue();
                case float[] _, String _, Number _, Boolean _ -> value;
                default -> floats(value);
            };
        }

        private Object readSlice() {
            long[] corner = Arrays.copyOf(new long[] {first}, shape.length);
            int[] extent = shape.clone();
            extent[0] = (int) Math.min(rowsAtOnce, rows() - first);
            return Objects.requireNonNull(
                    rows() <= rowsAtOnce ? dataset.getData() : dataset.getData(corner, extent), "it holds no data");
        }

        private static float[] floats(Object row) {
            float[] vector = new float[java.lang.reflect.Array.getLength(row)];
            for (int i = 0; i < vector.length; i++) {
                vector[i] = (float) java.lang.reflect.Array.getDouble(row, i);
            }
            return vector;
        }
    }
}
