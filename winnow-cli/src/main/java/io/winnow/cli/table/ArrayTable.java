package io.winnow.cli.table;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Arrays of equal length, side by side. */
class ArrayTable implements Table {
    private final Input file;
    private final Map<String, Array> arrays;
    private final long rows;

    ArrayTable(Input file, Map<String, Array> arrays) {
        this.file = file;
        this.arrays = arrays;
        this.rows = arrays.values().iterator().next().rows();
    }

    static ArrayTable of(Input file, Array vectors) {
        if (vectors instanceof Array.Unreadable unreadable) {
            throw new InputException(
                    file.name(),
                    "it holds " + unreadable.kind()
                            + ", not rows of numbers; save numpy.stack(vectors).astype('float32') instead");
        }
        return new ArrayTable(file, Map.of(VECTOR, vectors));
    }

    static ArrayTable of(Input file, Map<String, Array> all, Use use, TableOptions options) {
        return new ArrayTable(file, choose(file, all, use, options));
    }

    /** Returns the arrays that are as long as the one that holds the vectors. */
    static Map<String, Array> choose(Input file, Map<String, Array> all, Use use, TableOptions options) {
        boolean isBenchmark = all.containsKey("train") && all.containsKey("test");
        String named = !options.vectorColumns().isEmpty() && use != Use.ATTRIBUTES
                ? options.vectorColumns().getFirst()
                : !isBenchmark ? null : use == Use.QUERIES ? "test" : "train";
        Array chosen = named == null ? null : all.get(named);
        if (chosen != null && isBenchmark) {
            return Map.of(Objects.requireNonNull(named), chosen);
        }
        List<Long> lengths = (named != null
                        ? Stream.ofNullable(chosen)
                        : all.values().stream().filter(array -> array.isMatrix() || use == Use.ATTRIBUTES))
                .map(Array::rows)
                .distinct()
                .toList();
        if (lengths.size() != 1) {
            throw new InputException(
                    file.name(),
                    "give --vector-column with the name of a two-dimensional array; there are "
                            + all.entrySet().stream()
                                    .limit(12)
                                    .map(array -> array.getKey() + " (" + describe(array.getValue()) + ")")
                                    .collect(Collectors.joining(", ")));
        }
        Map<String, Array> columns = new LinkedHashMap<>();
        all.forEach((name, array) -> {
            if (array.rows() == lengths.getFirst()) {
                columns.put(name, array);
            } else {
                options.notes()
                        .accept(file.name() + ": the array " + InputException.quote(name) + " is left out: it has "
                                + describe(array) + ", and there are " + lengths.getFirst() + " vectors");
            }
        });
        return columns;
    }

    private static String describe(Array array) {
        return array instanceof Array.Unreadable unreadable
                ? unreadable.kind()
                : array.rows() + (array.isMatrix() ? " rows" : " values");
    }

    @Override
    public String name() {
        return file.name();
    }

    @Override
    public List<String> columns() {
        return List.copyOf(arrays.keySet());
    }

    @Override
    public OptionalLong uniformRows() {
        return arrays.size() == 1 && arrays.values().iterator().next().isMatrix()
                ? OptionalLong.of(rows)
                : OptionalLong.empty();
    }

    @Override
    public String idColumn() {
        return arrays.containsKey("ids") && !arrays.containsKey("id") ? "ids" : "id";
    }

    @Override
    public Rows read() {
        return new Rows() {
            private long next;

            @Override
            public @Nullable Row next() {
                if (next == rows) {
                    return null;
                }
                List<@Nullable Object> cells = new ArrayList<>(arrays.size());
                arrays.values().forEach(array -> cells.add(array.cell(next)));
                return new Row(Location.row(file.name(), ++next), cells, false);
            }
        };
    }
}
