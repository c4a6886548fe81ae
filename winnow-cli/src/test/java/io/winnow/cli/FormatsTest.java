package io.winnow.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.jhdf.HdfFile;
import io.jhdf.WritableHdfFile;
import io.winnow.Attributes;
import io.winnow.Document;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The same four rows in every format. NumPy, h5py and PyArrow wrote the binary files. */
class FormatsTest extends CommandTest {
    private static final float[][] VECTORS = {{1, 2, 3}, {4, 5, 6}, {7, 8, 10}, {0, 1, 100}};

    @ParameterizedTest
    @ValueSource(
            strings = {
                "f4.npy",
                "f8-big-fortran.npy",
                "f2.npy",
                "u1-fortran.npy",
                "i1.npy",
                "rows.fvecs",
                "rows.bvecs",
                "rows.ivecs",
                "rows.fbin",
                "rows.u8bin",
                "ann.hdf5",
                "chunked.h5"
            })
    void aMatrixGivesItsRowsAndACutOneAnError(String name) throws IOException {
        ok("add", index(), FORMATS.resolve(name));
        assertThat(documents(index())).extracting(Document::vector).containsExactly(VECTORS);
        assertThat(ok("search", index(), FORMATS.resolve(name), "-k", 1, "--format", "csv"))
                .startsWith("query,rank,id,distance\n0,1,0,0.0\n");
        byte[] whole = Files.readAllBytes(FORMATS.resolve(name));
        assertThat(failure(
                        "add",
                        index(),
                        Files.write(folder.resolve(name), Arrays.copyOf(whole, Math.min(whole.length / 2 - 1, 1000)))))
                .contains(name);
        assertThat(documents(index())).hasSize(4);
    }

    @ParameterizedTest
    @CsvSource({
        "table.csv,",
        "table.jsonl,",
        "table.parquet,",
        "table-zstd.parquet,",
        "rows.fvecs, attributes.parquet",
        "f4.npy, attributes-spreadsheet.csv"
    })
    void aTableGivesTypedAttributesAndExactIds(String vectors, String attributes) {
        if (attributes == null) {
            ok("add", index(), FORMATS.resolve(vectors));
        } else {
            ok("add", index(), FORMATS.resolve(vectors), "--attributes", FORMATS.resolve(attributes));
        }
        List<Document> documents = documents(index());
        assertThat(documents).extracting(Document::id).containsExactly(2L, 3L, 4L, 9007199254740993L);
        assertThat(documents)
                .extracting(Document::vector)
                .containsExactly(VECTORS[1], VECTORS[2], VECTORS[3], VECTORS[0]);
        assertThat(documents)
                .extracting(FormatsTest::withInstants)
                .containsExactly(
                        row("010", 20.0, false, "2024-02-01T10:30:00Z", "y"),
                        row("a,b", 1234.25, true, "2023-12-25T00:00:00Z", "z", "x"),
                        Attributes.none(),
                        row("007", 1.5, true, "2024-01-31T00:00:00Z", "x", "y"));
    }

    /** The files spell the same moments as dates, local times and instants. */
    private static Attributes withInstants(Document document) {
        return document.attributes()
                .with(
                        "added",
                        switch (document.attributes().get("added")) {
                            case LocalDate date -> date.atStartOfDay().toInstant(ZoneOffset.UTC);
                            case LocalDateTime time -> time.toInstant(ZoneOffset.UTC);
                            case OffsetDateTime time -> time.toInstant();
                            case null, default -> document.attributes().get("added");
                        });
    }

    private static Attributes row(String sku, double price, boolean open, String added, String... tags) {
        return Attributes.of(
                "sku", sku, "price", price, "open", open, "added", Instant.parse(added), "tags", List.of(tags));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a.csv   | v,x~"[1,2]",a~"[1,2,3]",b~              | line 3
            a.csv   | v,x~"[1,2]",a~"[1,NaN]",b~              | line 3
            a.csv   | v,day~"[1,2]",01/02/2024~               | --dates
            a.csv   | v,price~"[1,2]",$1~"[1,3]",£2~          | currency
            a.jsonl | {"v":[1,2]}~{"v":[1,2~                  | line
            a.jsonl | {"v":[1,2],"w":[3,4]}~                  | --vector-column
            a.xlsx  | anything                                | .csv
            """)
    void aBadFileIsNamedAndLeavesNoIndex(String name, String content, String clue) throws IOException {
        assertThat(failure("add", index(), file(name, content.replace('~', '\n'))))
                .contains(name, clue);
        assertThat(index()).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"price\n$1.50\n\"$1,234.25\"\n-$3\n0\n", "x;price\n;1,50 €\n;1.234,25 €\n;-3,00 €\n;€ 0\n"})
    void amountsInOneCurrencyAreNumbers(String table) throws IOException {
        ok("add", index(), FORMATS.resolve("rows.fvecs"), "--attributes", file("a.csv", table));
        assertThat(documents(index()))
                .extracting(Document::attributes)
                .containsExactlyElementsOf(Stream.of(1.5, 1234.25, -3.0, 0.0)
                        .map(price -> Attributes.of("price", price))
                        .toList());
    }

    @Test
    void attributeRowsMustPairWithVectors() throws IOException {
        assertThat(failure(
                        "add",
                        index(),
                        FORMATS.resolve("rows.fvecs"),
                        "--attributes",
                        file("a.csv", "kind\na\nb\nc\n")))
                .contains("3", "4");
    }

    @Test
    void anSvsIndexIsImported() {
        Path saved = Path.of("../winnow-svs/src/test/resources/svs-saved");
        ok("add", index(), saved.resolve("dynamic-f32-euclidean"));
        assertThat(ok("search", index(), saved.resolve("queries.fvecs"), "--format", "csv"))
                .contains("0,1,1360,5.2509");
        assertThat(failure("add", folder.resolve("dot"), saved.resolve("static-f32-dot")))
                .contains("--metric");
    }

    @Test
    void bytesOfNumPyThatAreNoTextAreNotGarbled() throws IOException {
        Path archive = folder.resolve("digests.npz");
        try (var zip = new ZipOutputStream(Files.newOutputStream(archive))) {
            addArray(zip, "embedding", "|u1", "2, 2", 1, 2, 3, 4);
            addArray(zip, "digest", "|S2", "2,", 0xfe, 0, 0xff, 0);
        }
        assertThat(failure("add", index(), archive)).contains("digest", "not UTF-8");
        ok("add", index(), archive, "--type", "digest=skip");
    }

    private static void addArray(ZipOutputStream zip, String name, String type, String shape, int... bytes)
            throws IOException {
        String header = "{'descr': '%s', 'fortran_order': False, 'shape': (%s)}".formatted(type, shape);
        zip.putNextEntry(new ZipEntry(name + ".npy"));
        zip.write(("\u0093NUMPY\1\0" + (char) header.length() + "\0" + header).getBytes(ISO_8859_1));
        for (int value : bytes) {
            zip.write(value);
        }
    }

    /** PyTables stores booleans as bit fields. */
    @Test
    void aBitFieldOfHdf5IsABoolean() {
        Path file = folder.resolve("flags.h5");
        try (WritableHdfFile hdf = HdfFile.write(file)) {
            hdf.putDataset("embedding", new float[][] {{1, 0}, {0, 1}});
            hdf.putDataset("sold", new boolean[] {true, false});
        }
        ok("add", index(), file);
        assertThat(contents(index()).values()).containsExactly("{sold=true}", "{sold=false}");
    }
}
