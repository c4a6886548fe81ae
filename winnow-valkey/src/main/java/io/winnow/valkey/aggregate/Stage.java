package io.winnow.valkey.aggregate;

import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One step of an aggregation, from records to records. */
interface Stage extends UnaryOperator<Stream<Map<String, Object>>> {
    /** Sets a field of a record, or for nil removes it. */
    static void set(Map<String, Object> record, String name, @Nullable Object value) {
        record.compute(name, (_, _) -> value);
    }
}
