package io.winnow.svs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.winnow.CorruptIndexException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SvsStreamTest {
    private static byte[] bytesOf(String name) throws IOException {
        return Files.readAllBytes(Path.of("src/test/resources/svs-saved", name + ".stream"));
    }

    private static Map<Long, float[]> vectorsOf(InputStream in) {
        return SvsStream.read(in, saved -> {
            Map<Long, float[]> vectors = new HashMap<>();
            saved.forEach(document -> vectors.put(document.id(), document.vector()));
            return vectors;
        });
    }

    @ParameterizedTest
    @CsvSource({"static, 0, 1, 40", "dynamic, 1000, 3, 38", "packed, 1000, 3, 38"})
    void readsEveryVectorAndNoByteMore(String name, long firstId, long step, int size) throws IOException {
        byte[] bytes = bytesOf(name);
        var in = new ByteArrayInputStream(Arrays.copyOf(bytes, bytes.length + 5));

        assertThat(SvsStream.beginsWith(bytes)).isTrue();
        assertThat(vectorsOf(in)).hasSize(size).allSatisfy((id, vector) -> {
            for (int i = 0; i < 8; i++) {
                long place = (id - firstId) / step * 8 + i;
                assertThat(vector[i]).isEqualTo((float) (place * place % 101));
            }
        });
        assertThat(in.available()).isEqualTo(5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"static", "dynamic", "packed"})
    void refusesAStreamThatIsCutShort(String name) throws IOException {
        byte[] bytes = bytesOf(name);
        for (int length = bytes.length - 1; length >= 0; length -= 211) {
            var in = new ByteArrayInputStream(bytes, 0, length);
            assertThatThrownBy(() -> vectorsOf(in)).isInstanceOf(CorruptIndexException.class);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "packed, data/data_0, ../../data0, name",
        "packed, data/data_0, data/data_1, lacks the file data/data_0.svs",
        "packed, __schema__, __sch\u00ffma__, is not TOML",
        "dynamic, num_vectors = 38, num_vectors = 39, 38 ids for 39",
        "static, MRTS_SVS, MRTS_SVT, not one that SVS saved"
    })
    void namesWhatIsWrong(String name, String right, String wrong, String cause) throws IOException {
        byte[] bytes =
                new String(bytesOf(name), ISO_8859_1).replace(right, wrong).getBytes(ISO_8859_1);
        assertThatThrownBy(() -> vectorsOf(new ByteArrayInputStream(bytes)))
                .isInstanceOf(CorruptIndexException.class)
                .hasMessageContaining(cause);
    }
}
