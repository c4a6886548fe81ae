package io.winnow.internal.persist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.winnow.CorruptIndexException;
import io.winnow.internal.memory.Rows;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SnapshotFormatTest {
    enum Way {
        STREAM,
        FILE,
        MAPPED
    }

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource
    void valuesOfAnySizeComeBack(Way way) throws IOException {
        for (int seed = 0; seed < 12; seed++) {
            Tape tape = randomTape(new Random(seed), 20, seed == 0 ? 21 : 17);
            assertSame(read(way, bytesOf(tape::writeTo), tape::readLike), tape);
        }
    }

    @ParameterizedTest
    @EnumSource
    void valuesThatTakeSeveralStepsOfMemoryComeBack(Way way) throws IOException {
        var random = new Random(1);
        var tape = new Tape();
        tape.putInts(random.ints(4_300_001).toArray());
        tape.values().add(new Tape.Table(131_075, 131, bytes(random, 131_075 * 131)));
        assertSame(read(way, bytesOf(tape::writeTo), tape::readLike), tape);
    }

    @Test
    void rowsThatAreNotKeptAreZero() throws IOException {
        var random = new Random(2);
        for (int stride : new int[] {1, 100, 4096, 70_000}) {
            int capacity = 300_000 / stride;
            IntPredicate kept = row -> row % 7 < 3;
            try (Arena arena = Arena.ofConfined()) {
                Rows rows = new Tape.Table(stride, capacity, bytes(random, stride * capacity)).toRows(arena);
                var expected = new Tape();
                expected.putRows(rows, kept);
                assertSame(read(Way.STREAM, bytesOf(sink -> sink.putRows(rows, kept)), expected::readLike), expected);
            }
        }
    }

    @Test
    void aStreamMayGoOnAfterTheSnapshot() throws IOException {
        Tape tape = randomTape(new Random(3), 20, 12);
        var out = new ByteArrayOutputStream();
        SnapshotWriter.write(out, tape::writeTo);
        out.write(new byte[] {1, 2, 3});
        InputStream in = new ByteArrayInputStream(out.toByteArray());
        assertSame(finish(SnapshotReader.of(in), tape::readLike), tape);
        assertThat(in.readAllBytes()).containsExactly(1, 2, 3);
    }

    @ParameterizedTest
    @EnumSource
    void everyCutAndEveryChangedByteIsFound(Way way) {
        var tape = new Tape();
        tape.putString("before");
        tape.values().add(new Tape.Table(10, 20, bytes(new Random(4), 200)));
        tape.putLong(7);
        byte[] whole = bytesOf(tape::writeTo);
        for (int at = 0; at < whole.length; at++) {
            byte[] changed = whole.clone();
            changed[at] ^= (byte) (1 << (at % 8));
            for (byte[] damaged : List.of(changed, Arrays.copyOf(whole, at))) {
                assertThatThrownBy(() -> read(way, damaged, tape::readLike), "byte %d", at)
                        .isInstanceOf(CorruptIndexException.class)
                        .hasMessageContaining("damaged");
                assertThatThrownBy(() -> SnapshotReader.of(new ByteArrayInputStream(damaged))
                                .verify())
                        .isInstanceOf(CorruptIndexException.class);
            }
        }
    }

    @Test
    void mappedRowsAreVerifiedBlockByBlock() throws IOException {
        var tape = new Tape();
        tape.values().add(new Tape.Table(1024, 400, bytes(new Random(5), 1024 * 400)));
        byte[] file = bytesOf(tape::writeTo);
        file[128 + 1024 * 201] ^= 1;
        read(Way.MAPPED, file, source -> {
            Rows rows = source.getRows(1024, 400);
            for (int row = 0; row < 400; row++) {
                int current = row;
                if (row / 4 == 201 / 4) {
                    assertThatThrownBy(() -> rows.offset(current)).hasMessageContaining("fails its checksum");
                } else {
                    assertThat(rows.offset(row)).isEqualTo(row * 1024L);
                }
            }
            assertThatThrownBy(() -> bytesOf(sink -> sink.putRows(rows, _ -> true)))
                    .isInstanceOf(CorruptIndexException.class);
            return tape;
        });
    }

    /** Neither size fits in memory, so taking it on trust would end in another error. */
    @ParameterizedTest
    @EnumSource
    void aSizeWithoutTheBytesIsRefused(Way way) throws IOException {
        byte[] array = bytesOf(sink -> sink.putInt(Integer.MAX_VALUE));
        assertThatThrownBy(() -> read(way, array, Source::getLongs)).isInstanceOf(CorruptIndexException.class);

        var out = new ByteArrayOutputStream();
        var frames = new FrameWriter(out, Stamp.STREAM, 0);
        frames.writeRaw(Stamp.STREAM.header(Format.CHECKPOINT_MAGIC), Stamp.BYTES);
        frames.payload().putInt(1 << 30).putInt(1 << 30);
        frames.emit(Format.ROWS);
        out.write(new byte[100_000]);
        assertThatThrownBy(() -> read(way, out.toByteArray(), source -> source.getRows(1 << 30, 1 << 30)))
                .isInstanceOf(CorruptIndexException.class)
                .hasMessageContaining("cut short");
    }

    @Test
    void aNewerVersionSaysSo() {
        byte[] file = bytesOf(sink -> sink.putInt(1));
        assertThat(new String(file, 0, 8, StandardCharsets.US_ASCII)).isEqualTo("WINNOWCP");
        ByteBuffer header = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
        header.putInt(8, Format.VERSION + 1).putInt(12, Format.checksum(file, 0, 12));
        assertThatThrownBy(() -> read(Way.STREAM, file, Source::getInt))
                .isInstanceOf(CorruptIndexException.class)
                .hasMessageContaining("newer release");
    }

    @ParameterizedTest
    @EnumSource
    void anInterruptChangesNothing(Way way) throws IOException {
        Tape tape = randomTape(new Random(6), 20, 12);
        Thread.currentThread().interrupt();
        try {
            assertSame(read(way, bytesOf(tape::writeTo), tape::readLike), tape);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    private <T> T read(Way way, byte[] bytes, Function<Source, T> content) throws IOException {
        if (way == Way.STREAM) {
            return finish(SnapshotReader.of(new ByteArrayInputStream(bytes)), content);
        }
        Path path = directory.resolve("snapshot");
        Files.deleteIfExists(path);
        try (InputFile file = InputFile.open(Files.write(path, bytes))) {
            Stamp stamp = Stamp.read(file.streamFrom(0), Format.CHECKPOINT_MAGIC, file.name());
            return finish(
                    SnapshotReader.of(file, stamp, way == Way.MAPPED ? Mapping.READ_ONLY : Mapping.NONE, _ -> null),
                    content);
        }
    }

    private static <T> T finish(SnapshotReader reader, Function<Source, T> content) {
        try (Arena arena = Arena.ofShared()) {
            T read = content.apply(reader.source(arena));
            reader.finish();
            return read;
        }
    }

    private static byte[] bytesOf(Consumer<Sink> content) {
        var out = new ByteArrayOutputStream();
        SnapshotWriter.write(out, content);
        return out.toByteArray();
    }

    private static void assertSame(Tape actual, Tape expected) {
        assertThat(Arrays.deepEquals(contents(actual), contents(expected))).isTrue();
    }

    private static Object[] contents(Tape tape) {
        return tape.values().stream()
                .map(value -> value instanceof Tape.Table table ? table.bytes : value)
                .toArray();
    }

    private static Tape randomTape(Random random, int values, int sizeBits) {
        var tape = new Tape();
        for (int i = 0; i < values; i++) {
            int size = random.nextInt(1 << random.nextInt(sizeBits));
            switch (random.nextInt(8)) {
                case 0 -> tape.putInt(random.nextInt());
                case 1 -> tape.putLong(random.nextLong());
                case 2 ->
                    tape.putString(new String(random.ints(size, 0, 0x10000).toArray(), 0, size));
                case 3 -> tape.putBytes(bytes(random, size));
                case 4 -> tape.putInts(random.ints(size).toArray());
                case 5 -> tape.putLongs(random.longs(size).toArray());
                case 6 -> {
                    float[] floats = new float[size];
                    ByteBuffer.wrap(bytes(random, size * Float.BYTES))
                            .asFloatBuffer()
                            .get(floats);
                    tape.putFloats(floats);
                }
                default -> {
                    int stride = 1 + random.nextInt(200);
                    tape.values().add(new Tape.Table(stride, size / stride, bytes(random, size / stride * stride)));
                }
            }
        }
        return tape;
    }

    private static byte[] bytes(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
