package io.winnow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.winnow.Document;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CommandsTest extends CommandTest {
    private static final Path TABLE = FORMATS.resolve("table.csv");
    private static final Path ROWS = FORMATS.resolve("rows.fvecs");

    @Test
    void idsCarryOnAfterTheHighestEverHeld() {
        ok("add", index(), ROWS);
        ok("delete", index(), "--ids", "2,3,77");
        ok("compact", index());
        ok("add", index(), ROWS);
        assertThat(documents(index())).extracting(Document::id).containsExactly(0L, 1L, 4L, 5L, 6L, 7L);
        assertThat(ok("check", index())).isEqualTo("ok: 6 vectors\n");
        assertThat(ok("info", index())).contains("vectors:   6", "euclidean");
        assertThat(failure("add", index(), ROWS, "--metric", "dot"))
                .contains("the index's metric is euclidean, not dot");
    }

    @Test
    void aFailedFirstAddRemovesOnlyWhatItMade() throws IOException {
        Path bad = file("bad.jsonl", "[1,2]\n[1,2,3]\n");
        Path rescued = Files.writeString(
                Files.createDirectories(index().resolve("lost+found")).resolve("#12"), "rescued");
        Files.createFile(index().resolve(".gitkeep"));
        assertThat(failure("add", index(), bad)).contains("line 2");
        assertThat(index().toFile().list()).containsExactlyInAnyOrder("lost+found", ".gitkeep");
        ok("add", index(), ROWS);
        assertThat(rescued).hasContent("rescued");

        failure("add", folder.resolve("new/nested/index"), bad);
        assertThat(folder.resolve("new")).doesNotExist();
    }

    @Test
    void searchFiltersShowsAndExplains() throws IOException {
        ok("add", index(), TABLE);
        Outcome outcome = run(
                "search",
                index(),
                "--like",
                2,
                "--where",
                "tags = 'x' and price < 100",
                "--show",
                "sku,tags",
                "--format",
                "jsonl",
                "--explain");
        assertThat(outcome.out())
                .isEqualTo(
                        "{\"query\":0,\"rank\":1,\"id\":9007199254740993,\"distance\":27.0,\"sku\":\"007\",\"tags\":[\"x\",\"y\"]}\n");
        assertThat(outcome.err()).contains("query 0: plan scan");
        Path filters = file("filters.txt", "\uFEFFopen = false\r\n\r\nsku IS NULL\r\nadded < '2020-01-01'\r\n\r\n");
        assertThat(ok("search", index(), ROWS, "-k", 1, "--where-file", filters, "--format", "csv"))
                .isEqualTo("query,rank,id,distance\n0,1,2,27.0\n1,1,2,0.0\n2,1,4,8198.0\n");
        assertThat(failure("search", index(), ROWS, "--where", "prize < 5"))
                .contains("'prize'", "added, open, price, sku, tags");
        assertThat(failure("delete", index(), "--where", "NOT prize < 5")).contains("'prize'");
        assertThat(failure("search", index(), ROWS, "--where", "price <")).contains("position");
        assertThat(failure("search", index(), file("q.csv", "1,2\n"))).contains("q.csv, line 1", "2 dimensions");
    }

    @Test
    void usersTextStaysText() throws IOException {
        ok("add", index(), file("a.jsonl", "{\"id\":\"=1+1\",\"v\":[1,2],\"note\":\"@x\\u001b[2J\",\"n\":-5}\n"));
        assertThat(ok("search", index(), "--like", "=1+1", "--show", "note,n", "--format", "csv"))
                .contains("0,1,'=1+1,0.0,'@x", ",-5\n");
        assertThat(ok("search", index(), "--like", "=1+1", "--show", "note"))
                .contains("@x\\u001b[2J")
                .doesNotContain("\u001b");
    }

    @Test
    void numbersInALaterFileDoNotReplaceDocumentsWithTextIds() throws IOException {
        ok("add", index(), file("a.csv", "id,v\nfirst,\"[1,2]\"\n7,\"[3,4]\"\n"));
        ok("add", index(), file("b.csv", "id,v\n0,\"[5,6]\"\n7,\"[7,8]\"\n"));
        assertThat(contents(index())).containsOnlyKeys("first", "7", "0");
    }

    @Test
    void anExportReadsBackToAnEqualIndex() {
        ok("add", index(), TABLE, "--metric", "cosine", "--storage", "float16", "--payload-column", "sku");
        ok("delete", index(), "--where", "price = 1.5");
        ok("export", index(), folder.resolve("all.jsonl"));
        ok("add", folder.resolve("copy"), folder.resolve("all.jsonl"));
        assertThat(ok("export", folder.resolve("copy")))
                .isEqualTo(ok("export", index()))
                .contains("9007199254740993", "a,b")
                .hasLineCount(4);
    }

    @Test
    void evalShowsWhatCompressionCosts() throws IOException {
        var random = new Random(1);
        Path rows = file(
                "rows.jsonl",
                Stream.generate(() -> Arrays.toString(random.doubles(16).toArray()))
                        .limit(300)
                        .collect(Collectors.joining("\n")));
        ok("add", folder.resolve("floats"), rows);
        ok("add", index(), folder.resolve("floats"), "--storage", "lvq4");
        ok("calibrate", index(), rows);

        List<String> lines = ok("eval", index(), rows, "--original", rows, "--format", "csv")
                .lines()
                .toList();
        assertThat(lines).hasSize(7).startsWith("asked,recall,mean_us,p99_us,distances,plans,recall_of_original");
        assertThat(lines.get(4)).matches("0.98,1.0000,.*,scan,0\\.[89]\\d+");
    }

    @Test
    void wrongUsageIsToldFromFailure() throws IOException {
        assertThat(List.of(
                        run(),
                        run("serch"),
                        run("search", index()),
                        run("search", index(), ROWS, "-k", 0),
                        run("search", index(), ROWS, "--exact", "--window", 5),
                        run("delete", index())))
                .allMatch(outcome -> outcome.status() == 2 && outcome.out().isEmpty());
        assertThat(failure("info", index())).contains("no index");
        assertThat(failure("add", index(), "absent.csv")).contains("absent.csv: there is no such file");
        Path mine = file("mine.txt", "mine");
        assertThat(failure("add", folder, ROWS)).contains("mine.txt");
        assertThat(mine).hasContent("mine");
        assertThat(ok("add", "--help")).contains("Examples:");
    }

    @Test
    void anOptionThatContradictsTheIndexIsRefused() throws IOException {
        Path rows = file("two.csv", "id,vector\n1,\"[1,2]\"\n");
        Path directory = folder.resolve("cosine");
        ok("add", directory, rows, "--metric", "cosine", "--degree", 8);
        ok("add", directory, rows, "--degree", 8);
        assertThat(failure("add", directory, rows, "--metric", "dot")).contains("metric is cosine, not dot");
        assertThat(failure("add", directory, rows, "--storage", "lvq8")).contains("storage is float32, not lvq8");
        assertThat(failure("add", directory, rows, "--degree", 16)).contains("degree is 8, not 16");
    }
}
