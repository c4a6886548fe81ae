package io.winnow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.winnow.Attributes;
import io.winnow.Document;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as their real writers left them; see write-tables.py. */
class WritersTest extends CommandTest {
    private static final Path ODD = Path.of("src/test/resources/odd");

    static List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/writers"))) {
            return files.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("files")
    void everyWriterGivesTheSameDocuments(Path file) {
        ok("add", index(), file);
        List<Document> documents = documents(index());
        assertThat(documents).extracting(Document::id).containsExactly(1L, 2L, 3L);
        assertThat(documents)
                .extracting(Document::vector)
                .containsExactly(new float[] {0.1f, -0.2f, 0.3f}, new float[] {0.5f, 0.25f, -1e-5f}, new float[] {
                    0.7f, 0.8f, 0.9f
                });
        assertThat(documents)
                .extracting(Document::attributes)
                .containsExactly(
                        Attributes.from(Map.of(
                                "name", "say \"hi\", it's",
                                "price", 19.9,
                                "open", true,
                                "day", LocalDate.of(2024, 1, 31),
                                "seen", Instant.parse("2024-01-31T10:30:00.25Z"),
                                "tags", List.of("red", "dark blue", "it's", "a,b"),
                                "sizes", List.of(1, 2, 30))),
                        Attributes.of(
                                "name",
                                "Zoë/1+1",
                                "open",
                                false,
                                "day",
                                LocalDate.of(2023, 12, 1),
                                "sizes",
                                List.of(4)),
                        Attributes.of("name", "x y", "price", 3.0, "open", true, "tags", List.of("7")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"rare.parquet", "rare.arrow"})
    void rareTypesKeepTheirValues(String name) {
        ok("add", index(), ODD.resolve(name));
        Document document = documents(index()).getFirst();
        assertThat(document.vector()).containsExactly(1, 2);
        assertThat(document.attributes().asMap())
                .isEqualTo(Map.of(
                        "big",
                        "18446744073709551615",
                        "unsigned",
                        4294967295L,
                        "decimal",
                        -1.25,
                        "time",
                        "01:02:03",
                        "local",
                        LocalDateTime.parse("2023-11-14T22:13:20.123456789"),
                        "uuid",
                        "00000000-0000-0000-0000-000000000005",
                        "struct.a",
                        1L,
                        "struct.b.c",
                        List.of("x"),
                        "map.k",
                        1.5,
                        "dotted.name",
                        List.of(false, true)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"durations-pandas.parquet", "durations-pandas.feather", "durations-polars.parquet"})
    void durationsAreSecondsWhateverTheirUnit(String name) {
        assertThat(failure("add", index(), ODD.resolve(name))).contains("holds durations", "--type 'took=number'");
        ok("add", index(), ODD.resolve(name), "--type=took=number,laps.all=number");
        assertThat(documents(index()).getFirst().attributes())
                .isEqualTo(
                        Attributes.of("count", 7, "took", 90.5, "laps.all", List.of(-1.0, 172_800.0), "laps.best", 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"periods.parquet", "periods.feather"})
    void periodsAreNotTakenForIntegers(String name) {
        assertThat(failure("add", index(), ODD.resolve(name))).contains("pandas's periods", "month=skip");
    }

    @ParameterizedTest
    @ValueSource(strings = {"s", "ms", "us", "ns"})
    void pandassDatesInJsonAreNoticedAndCanBeRead(String unit) {
        Path file = ODD.resolve("epoch-" + unit + ".jsonl");
        assertThat(run("add", folder.resolve("integers"), file).err()).contains("--type 'seen_at=timestamp'");
        ok("add", index(), file, "--type=seen_at=timestamp");
        assertThat(documents(index()))
                .map(document -> document.attributes().get("seen_at"))
                .containsExactly(Instant.parse("2024-01-31T10:30:00Z"), Instant.parse("1969-12-31T00:00:00Z"));
        assertThat(failure("add", index(), file, "--type=year=timestamp")).contains("'2024' is not a date");
    }

    @Test
    void aFeatherBufferMaySpanSeveralLinkedBlocks() {
        ok("add", index(), ODD.resolve("long.feather"));
        assertThat(documents(index()).getFirst().attributes().get("text")).isEqualTo("ab".repeat(100_000));
    }

    @Test
    void sparksOldTimestampsAreRead() {
        ok("add", index(), ODD.resolve("int96.parquet"));
        assertThat(documents(index()).getFirst().attributes().get("at"))
                .isEqualTo(Instant.parse("2020-01-01T01:00:00Z"));
    }

    @Test
    void arraysBesideTheVectorsAreColumns() {
        assertThat(run("add", index(), ODD.resolve("labelled.npz")).err()).contains("'model' is left out");
        ok("add", index(), ODD.resolve("labelled.safetensors"));
        assertThat(contents(index()))
                .containsOnlyKeys("a", "bé", "c", "5", "6", "7")
                .containsEntry("bé", "{y=2}");
        assertThat(documents(index()))
                .filteredOn(document -> document.vector()[0] == 0.7f)
                .hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            brotli.parquet  | Brotli                         |
            index-lost      | reset_index()                  |
            objects.parquet | objects inside lists           | --type=parts=skip
            objects.arrow   | objects inside lists           | --type=parts=skip
            pickled.npz     | pickled Python objects         | --type=names=skip
            two.npz         | there are first, second        | --vector-column=second
            """)
    void whatIsNotReadIsRefusedByItsName(String name, String clue, String cure) {
        assertThat(failure("add", index(), ODD.resolve(name))).contains(name, clue);
        assertThat(index()).doesNotExist();
        if (cure != null) {
            ok("add", index(), ODD.resolve(name), cure);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "../writers/pandas.feather",
                "../writers/pyarrow.arrows",
                "rare.parquet",
                "labelled.npz",
                "labelled.safetensors"
            })
    void aCutFileIsAnError(String name) throws IOException {
        byte[] whole = Files.readAllBytes(ODD.resolve(name));
        Path cut = folder.resolve(Path.of(name).getFileName());
        for (int length : new int[] {3, whole.length / 3, whole.length - 20}) {
            assertThat(failure("add", index(), Files.write(cut, Arrays.copyOf(whole, length))))
                    .contains(cut.toString());
        }
    }
}
