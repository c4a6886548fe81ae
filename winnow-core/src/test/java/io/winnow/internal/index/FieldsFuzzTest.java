package io.winnow.internal.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.winnow.CorruptIndexException;
import io.winnow.Document;
import io.winnow.Filter;
import io.winnow.Metric;
import io.winnow.Query;
import io.winnow.VectorIndex;
import io.winnow.internal.journal.SnapshotFormat;
import io.winnow.internal.persist.SnapshotWriter;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.state.Snapshot;
import io.winnow.testing.Condition;
import io.winnow.testing.Data;
import io.winnow.testing.Route;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Streams whose checksums are right and whose fields are not. The input says which fields to change as a valid index is
 * written, so arrays and texts change their lengths too.
 */
public class FieldsFuzzTest {
    private static final VectorIndex INDEX = sample();

    private static VectorIndex sample() {
        var random = new Random(1);
        VectorIndex index = VectorIndex.builder(2, Metric.EUCLIDEAN).degree(3).inMemory();
        index.putAll(IntStream.range(0, 12)
                .mapToObj(id ->
                        Document.of("key " + id, Data.gaussian(random, 2)).withAttributes(Condition.attributes(random)))
                .toList());
        index.compact();
        index.delete(3);
        return index;
    }

    public static List<byte[]> seeds() {
        return List.of(edit(1, 1), edit(40, -1));
    }

    private static byte[] edit(int field, int bits) {
        return ByteBuffer.allocate(7)
                .put((byte) field)
                .put((byte) 1)
                .putInt(bits)
                .array();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 8, 0x7FFF_0000, -1})
    void aWrongNumberInAnyFieldIsRefusedOrHarmless(int bits) {
        for (int field = 1; field < 256; field++) {
            fuzzerTestOneInput(edit(field, bits));
        }
    }

    public static void fuzzerTestOneInput(byte[] input) {
        byte[] file = input.length > 0 && input[0] == 0 ? input : saved(INDEX, 0, input);
        try (VectorIndex index = VectorIndex.load(new ByteArrayInputStream(file))) {
            index.check();
            index.forEach(Filter.isNull("a"), Objects::requireNonNull);
            for (Route route : Route.values()) {
                assertThat(index.search(route.apply(Query.nearest(new float[] {1, 1}, 20))))
                        .hasSize(index.size());
            }
        } catch (CorruptIndexException refusal) {
            assertThat(refusal).message().isNotEmpty();
        }
    }

    /** Returns an index as a stream, with edits that begin after this many calls. */
    static byte[] saved(VectorIndex index, int skipped, byte[] edits) {
        var bytes = new ByteArrayOutputStream();
        try (Snapshot state = ((WholeIndex) index).engine.acquire();
                SnapshotFormat.Frozen frozen = SnapshotFormat.Frozen.of(state)) {
            SnapshotWriter.write(bytes, sink -> frozen.writeTo(mutating(sink, skipped, ByteBuffer.wrap(edits))));
        }
        return bytes.toByteArray();
    }

    /** An edit is the number of calls to pass by, a place in an array, and four bytes to XOR with. */
    private static Sink mutating(Sink sink, int skipped, ByteBuffer edits) {
        var wait = new AtomicInteger(edits.hasRemaining() ? skipped + (edits.get() & 0xFF) : -1);
        return (Sink) Proxy.newProxyInstance(
                Sink.class.getClassLoader(), new Class<?>[] {Sink.class}, (proxy, method, arguments) -> {
                    if (method.getName().matches("putParts?|putSharedInts")) {
                        return InvocationHandler.invokeDefault(proxy, method, arguments);
                    }
                    if (arguments != null && wait.getAndDecrement() == 0 && edits.remaining() >= 6) {
                        arguments[0] = mutated(arguments[0], edits.get() & 0xFF, edits.getInt());
                        wait.set(edits.get() & 0xFF);
                    }
                    return method.invoke(sink, arguments);
                });
    }

    private static Object mutated(Object value, int place, int bits) {
        return switch (value) {
            case Integer number -> number ^ bits;
            case Long number -> number ^ bits;
            case String text -> text.substring(Math.min(place, text.length()));
            case int[] values ->
                IntStream.range(0, values.length)
                        .map(i -> values[i] ^ (i == place % values.length ? bits : 0))
                        .toArray();
            case long[] values ->
                IntStream.range(0, values.length)
                        .mapToLong(i -> values[i] ^ (i == place % values.length ? bits : 0))
                        .toArray();
            case byte[] values
            when values.length > 0 -> {
                byte[] copy = values.clone();
                copy[place % copy.length] ^= (byte) bits;
                yield copy;
            }
            case float[] values
            when bits == -1 -> {
                float[] copy = new float[values.length];
                Arrays.fill(copy, Float.NaN);
                yield copy;
            }
            case float[] values -> Arrays.copyOf(values, place);
            default -> value;
        };
    }
}
