package io.winnow.bench.features;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import io.winnow.Document;
import io.winnow.bench.features.Corpus.Item;
import io.winnow.bench.features.Feature.Reference;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.commons.io.file.PathUtils;

/** What a program without an index would do with a list of the items: the references that need no peer. */
final class Plain {
    private final List<Item> items;
    private final Path scratch;

    Plain(Corpus corpus, Path scratch) {
        this.items = corpus.items();
        this.scratch = scratch;
    }

    /** Returns the sum of two references. */
    static Reference both(Reference first, Reference second) {
        return new Reference(
                first.name() + ", " + second.name(),
                turn -> first.job().run(turn) + second.job().run(turn));
    }

    /** Counts what passes a test, which is made anew at each turn as a filter is. */
    Reference loop(Supplier<Predicate<Item>> test) {
        return new Reference("a loop", _ -> {
            Predicate<Item> passes = test.get();
            int count = 0;
            for (Item item : items) {
                count += passes.test(item) ? 1 : 0;
            }
            return count;
        });
    }

    static Reference hashing(List<?> values) {
        return new Reference("a hash set of the list", _ -> new HashSet<>(values).size());
    }

    /** Makes new documents of this many items, from bytes that lie apart. */
    Reference documents(int count) {
        return new Reference("making the documents", turn -> {
            for (int i = 0; i < count; i++) {
                Item item = items.get((int) ((turn * 7919L + i * 104_729L) % items.size()));
                Document document = Document.of(item.id(), item.vector().clone())
                        .withKey(item.key())
                        .withAttributes(item.attributes())
                        .withText("text", new String(item.text().getBytes(UTF_8), UTF_8));
                Objects.requireNonNull(document.key());
            }
            return count;
        });
    }

    /** Keeps the first this many items of an order in a heap. */
    Reference heap(Comparator<Item> order, int most) {
        return new Reference("a heap", _ -> {
            var kept = new PriorityQueue<Item>(order.reversed());
            for (Item item : items) {
                if (kept.size() < most || order.compare(item, kept.element()) < 0) {
                    kept.add(item);
                }
                if (kept.size() > most) {
                    kept.remove();
                }
            }
            return kept.size();
        });
    }

    Reference tally(Predicate<Item> passes, Function<Item, List<?>> values) {
        return new Reference("a hash map", _ -> {
            Map<Object, int[]> counts = new HashMap<>();
            for (Item item : items) {
                for (Object value : passes.test(item) ? values.apply(item) : List.of()) {
                    counts.computeIfAbsent(value, _ -> new int[1])[0]++;
                }
            }
            return counts.size();
        });
    }

    /** Appends this many bytes to a file, and waits for the disk. */
    Reference sync(int bytes) {
        return new Reference("a synced write", _ -> {
            try (var file = FileChannel.open(scratch.resolve("synced"), CREATE, APPEND)) {
                int written = file.write(ByteBuffer.allocate(bytes));
                file.force(false);
                return written;
            }
        });
    }

    /** Reads the files of a directory whose names pass a test, with a checksum. */
    static Reference reading(String what, Path directory, Predicate<String> names) {
        return new Reference("reading " + what, _ -> {
            var checksum = new CRC32C();
            for (Path file : list(directory)) {
                if (names.test(file.getFileName().toString())) {
                    checksum.update(Files.readAllBytes(file));
                }
            }
            return (int) checksum.getValue();
        });
    }

    /** Copies a directory, and waits for the disk. */
    Reference copying(Path directory) {
        return new Reference("copying the files", _ -> {
            Path copy = scratch.resolve("copied");
            PathUtils.copyDirectory(directory, copy);
            for (Path file : list(copy)) {
                try (var channel = FileChannel.open(file, APPEND)) {
                    channel.force(false);
                }
            }
            PathUtils.deleteDirectory(copy);
            return 1;
        });
    }

    private static List<Path> list(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.toList();
        }
    }
}
