package io.winnow.internal.write;

import io.winnow.Attributes;
import io.winnow.CorruptIndexException;
import io.winnow.IndexSettings;
import io.winnow.Metric;
import io.winnow.Storage;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The writes that set something other than a document. The key of each says what, and its attributes say how. */
public final class Definitions {
    static final String TEXT_FIELD = "text field";
    static final String VECTOR_FIELD = "vector field";
    static final String DROP_VECTOR_FIELD = "drop vector field";
    static final String QUOTA = "quota";
    static final String DROP = "drop";

    static final String NAME = "name";
    static final String VALUE = "value";

    private Definitions() {}

    public static Change textField(String field, String analyzer) {
        return Change.of(Change.Operation.DEFINE, TEXT_FIELD, Attributes.of(NAME, field, VALUE, analyzer));
    }

    /** Adds a named vector field. It must come before the batch's writes of documents. */
    public static Change vectorField(String field, IndexSettings settings) {
        Attributes how = Attributes.of(NAME, field)
                .with("dimension", settings.dimension())
                .with("metric", settings.metric().name())
                .with("storage", settings.storage().name())
                .with("reduced dimension", settings.reducedDimension())
                .with("degree", settings.degree())
                .with("build window", settings.buildWindow())
                .with("alpha", (double) settings.alpha());
        return Change.of(Change.Operation.DEFINE, VECTOR_FIELD, how);
    }

    /** Drops a named vector field. It must be the batch's only write. */
    public static Change dropVectorField(String field) {
        return Change.of(Change.Operation.DEFINE, DROP_VECTOR_FIELD, Attributes.of(NAME, field));
    }

    /** Sets the quota of the batch's namespace. */
    public static Change quota(int mostDocuments) {
        return Change.of(Change.Operation.DEFINE, QUOTA, Attributes.of(VALUE, mostDocuments));
    }

    /** Drops the batch's namespace. It must be the batch's only write. */
    public static Change drop() {
        return Change.of(Change.Operation.DEFINE, DROP, Attributes.none());
    }

    /** Returns the vector fields that a batch adds before its documents. */
    public static Map<String, IndexSettings> vectorFieldsIn(Changes changes) {
        return IntStream.range(0, changes.size())
                .mapToObj(changes::get)
                .takeWhile(change -> change.operation() == Change.Operation.DEFINE
                        || change.operation() == Change.Operation.NAMESPACE)
                .filter(change -> change.operation() == Change.Operation.DEFINE
                        && Arrays.equals(change.key(), VECTOR_FIELD.getBytes(StandardCharsets.UTF_8)))
                .collect(Collectors.toMap(
                        change -> value(change.attributes(), NAME, String.class),
                        change -> settings(change.attributes())));
    }

    static IndexSettings settings(Attributes how) {
        return new IndexSettings(
                value(how, "dimension", Long.class).intValue(),
                Metric.valueOf(value(how, "metric", String.class)),
                Storage.valueOf(value(how, "storage", String.class)),
                value(how, "reduced dimension", Long.class).intValue(),
                value(how, "degree", Long.class).intValue(),
                value(how, "build window", Long.class).intValue(),
                value(how, "alpha", Double.class).floatValue());
    }

    static <T> T value(Attributes how, String name, Class<T> type) {
        Object value = how.get(name);
        if (!type.isInstance(value)) {
            throw damaged();
        }
        return type.cast(value);
    }

    static CorruptIndexException damaged() {
        return new CorruptIndexException("the index's log is damaged: a definition cannot be read");
    }
}
