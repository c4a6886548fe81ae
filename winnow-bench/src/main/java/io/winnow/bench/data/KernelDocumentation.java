package io.winnow.bench.data;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/**
 * Makes the chunked set: pages of the Linux kernel's documentation (by the kernel's developers, from Debian's linux-doc
 * package), cut into chunks that overlap by half. The queries are section titles from all pages, indexed or not.
 */
final class KernelDocumentation {
    private static final Path PAGES = Path.of("/usr/share/doc/linux-doc/html/_sources");
    private static final int CHUNKS = 30_000;
    private static final int QUERIES = 1000;
    private static final int WORDS_PER_CHUNK = 40;
    private static final int MAX_CHUNKS_PER_PAGE = 200;
    private static final Pattern WORD = Pattern.compile("\\b[A-Za-z][a-z]+\\b[.,]?");

    /** A line of at least three words, underlined. */
    private static final Pattern TITLE =
            Pattern.compile("^([A-Z][\\w']*(?: [\\w']+){2,}\\??)\n[=~^-]{4,}$", Pattern.MULTILINE);

    private record Chunk(Path page, String text) {}

    private KernelDocumentation() {}

    static void write(Path folder) throws IOException {
        Random random = new Random(1);
        List<Path> pages = pages();
        Collections.shuffle(pages, random);
        List<Chunk> chunks = new ArrayList<>();
        Set<String> titles = new TreeSet<>();
        for (Path page : pages) {
            String text = Files.readString(page);
            TITLE.matcher(text).results().forEach(title -> titles.add(title.group(1)));
            List<String> words =
                    WORD.matcher(text).results().map(MatchResult::group).toList();
            int most = Math.min(CHUNKS, chunks.size() + MAX_CHUNKS_PER_PAGE);
            for (int at = 0; at + WORDS_PER_CHUNK <= words.size() && chunks.size() < most; at += WORDS_PER_CHUNK / 2) {
                chunks.add(
                        new Chunk(PAGES.relativize(page), String.join(" ", words.subList(at, at + WORDS_PER_CHUNK))));
            }
        }
        List<String> queries = new ArrayList<>(titles);
        Collections.shuffle(queries, random);
        TextEmbedder.embedInto(folder.resolve("queries.fvecs"), queries.subList(0, QUERIES));
        TextEmbedder.embedInto(
                folder.resolve("base.fvecs"), chunks.stream().map(Chunk::text).toList());
        try (CSVPrinter csv =
                new CSVPrinter(Files.newBufferedWriter(folder.resolve("attributes.csv")), CSVFormat.DEFAULT)) {
            csv.printRecord("bucket", "page", "folder");
            for (Chunk chunk : chunks) {
                csv.printRecord(
                        random.nextInt(Dataset.BUCKETS),
                        chunk.page(),
                        chunk.page().getParent());
            }
        }
    }

    private static List<Path> pages() throws IOException {
        if (!Files.isDirectory(PAGES)) {
            throw new IOException("the chunked set needs " + PAGES + ": install the package linux-doc");
        }
        try (Stream<Path> files = Files.find(PAGES.toRealPath(), 10, (_, file) -> file.isRegularFile())) {
            Path root = PAGES.toRealPath();
            return new ArrayList<>(files.map(root::relativize)
                    .filter(page -> !page.startsWith("translations"))
                    .map(PAGES::resolve)
                    .sorted()
                    .toList());
        }
    }
}
