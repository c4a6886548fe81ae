package io.winnow.svs;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.winnow.CorruptIndexException;
import io.winnow.Metric;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A stream that SVS saved. The packed form is a saved directory, so this reads those too. */
public class SvsFuzzTest {
    public static List<byte[]> seeds() throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        for (String name : List.of("static", "dynamic", "packed")) {
            seeds.add(Files.readAllBytes(Path.of("src/test/resources/svs-saved", name + ".stream")));
        }
        return seeds;
    }

    @Test
    void takesEachSeed() throws IOException {
        assertThat(seeds()).map(SvsFuzzTest::read).containsExactly(40, 38, 38);
    }

    @ParameterizedTest
    @ValueSource(strings = {"[", "{a="})
    void refusesDeepNesting(String opening) throws IOException {
        byte[] stream = withFirstTable("a=" + opening.repeat(20_000));
        assertThatThrownBy(() -> read(stream)).isInstanceOf(CorruptIndexException.class);
    }

    private static byte[] withFirstTable(String toml) throws IOException {
        byte[] table = toml.getBytes(UTF_8);
        return ByteBuffer.wrap(Arrays.copyOf(seeds().getFirst(), 2 * Long.BYTES + table.length))
                .order(LITTLE_ENDIAN)
                .putLong(Long.BYTES, table.length)
                .put(2 * Long.BYTES, table)
                .array();
    }

    public static void fuzzerTestOneInput(byte[] input) {
        try {
            read(input);
        } catch (CorruptIndexException refusal) {
            assertThat(refusal).message().isNotEmpty();
        }
    }

    private static int read(byte[] input) {
        return SvsStream.read(new ByteArrayInputStream(input), saved -> {
            assertThat(saved.builder(Metric.DOT).settings().dimension()).isEqualTo(saved.dimension());
            Set<Long> ids = new HashSet<>();
            saved.forEach(document -> {
                assertThat(document.vector().length).isEqualTo(saved.dimension());
                ids.add(document.id());
            });
            assertThat(ids.size()).isEqualTo(saved.size());
            return ids.size();
        });
    }
}
