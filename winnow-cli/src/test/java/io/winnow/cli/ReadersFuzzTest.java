package io.winnow.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.winnow.Document;
import io.winnow.cli.read.KnownAttributes;
import io.winnow.cli.read.Source;
import io.winnow.cli.table.InputException;
import io.winnow.cli.table.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A byte for the format, and then a file. It must give as many rows as it promised, or be refused by its name. The
 * system property {@code formats} narrows the seeds and the run to some extensions, with commas between.
 */
public class ReadersFuzzTest {
    private static final List<String> FORMATS = List.of(System.getProperty(
                    "formats",
                    "csv,txt,jsonl,json,parquet,arrow,arrows,feather,npy,npz,safetensors,hdf5,h5,fvecs,bvecs,fbin,u8bin")
            .split(",", -1));

    private static final List<String> TEXTS = List.of(
            "txt:2 3\nthe 0.1 0.2 -3e-2\nof 1 2 3\n",
            "csv:\u00ef\u00bb\u00bfid;price;day;x0;x1\n1;1.234,5;31.01.2024;0,5;1\n2;n/a;1 Feb 2024;1;2\n",
            "csv:id,tags,at,vector\na,\"['x' 'y']\",\"POINT(1 2)\",\"[np.float32(1.5), np.float32(2)]\"\n",
            "jsonl:{\"custom_id\":\"a\",\"response\":{\"status_code\":200,\"body\":{\"data\":[{\"index\":0,\"embedding\":[1,2]}]}}}",
            "json:[[1, 2], [3, 4]]");

    public static List<byte[]> seeds() throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        for (String text : TEXTS) {
            add(seeds, text.split(":", 2)[0], text.split(":", 2)[1].getBytes(ISO_8859_1));
        }
        try (Stream<Path> files = Files.walk(Path.of("src/test/resources"), 2)) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                add(seeds, file.toString().replaceFirst(".*\\.", ""), Files.readAllBytes(file));
            }
        }
        addExports(seeds);
        return seeds;
    }

    private static void addExports(List<byte[]> seeds) throws IOException {
        Path folder = Files.createTempDirectory("winnow-fuzz");
        try {
            CommandTest.ok(
                    "add", folder.resolve("index"), "src/test/resources/writers/polars.jsonl", "--text-column=name");
            for (String format : List.of("jsonl", "parquet")) {
                Path export = folder.resolve("export." + format);
                CommandTest.ok("export", folder.resolve("index"), export);
                add(seeds, format, Files.readAllBytes(export));
            }
        } finally {
            try (Stream<Path> files = Files.walk(folder)) {
                files.toList().reversed().forEach(file -> file.toFile().delete());
            }
        }
    }

    private static void add(List<byte[]> seeds, String format, byte[] file) {
        if (FORMATS.contains(format)) {
            seeds.add(input(format, file));
        }
    }

    private static byte[] input(String format, byte[] file) {
        byte[] input = new byte[1 + file.length];
        input[0] = (byte) FORMATS.indexOf(format);
        System.arraycopy(file, 0, input, 1, file.length);
        return input;
    }

    @Test
    void takesASeedOfEachFormat() throws IOException {
        List<String> taken = new ArrayList<>();
        for (byte[] seed : seeds()) {
            if (takes(seed)) {
                taken.add(FORMATS.get(seed[0]));
            }
        }
        assertThat(taken).containsAll(FORMATS);
    }

    @ParameterizedTest
    @CsvSource({
        "page-past-its-chunk.parquet, Parquet",
        "no-codec.parquet, Parquet",
        "rows-missing.parquet, promises 3 rows",
        "huge-buffer.arrow, Arrow",
        "huge-message.arrow, Arrow"
    })
    @Timeout(120)
    void whatTheFuzzerFoundIsRefusedByItsName(String name, String clue, @TempDir Path index) {
        assertThat(CommandTest.failure("add", index, "src/test/resources/damaged/" + name))
                .contains(name, clue);
    }

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        if (input.length > 0) {
            takes(input);
        }
    }

    private static boolean takes(byte[] input) throws IOException {
        Path file = Files.createTempFile("fuzz", "." + FORMATS.get(Byte.toUnsignedInt(input[0]) % FORMATS.size()));
        Files.write(file, Arrays.copyOfRange(input, 1, input.length));
        try (Source source = Sources.open(
                List.of(file),
                Table.Use.DOCUMENTS,
                new FileOptions().toReadOptions(KnownAttributes.NONE, _ -> {}, () -> {}))) {
            var rows = new AtomicLong();
            source.forEach(entry -> {
                entry.place().blame(() -> entry.fill(Document.of(rows.getAndIncrement())));
            });
            assertThat(rows).hasValue(source.size());
            return true;
        } catch (InputException refusal) {
            assertThat(refusal).hasMessageStartingWith(file.toString());
            return false;
        } finally {
            Files.delete(file);
        }
    }
}
