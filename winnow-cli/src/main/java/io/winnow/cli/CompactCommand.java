package io.winnow.cli;

import io.winnow.Stats;
import io.winnow.VectorIndex;
import picocli.CommandLine.Command;

@Command(name = "compact", description = "Frees the space of deleted vectors, and clusters afresh.")
final class CompactCommand extends IndexCommand {
    @Override
    void run() {
        try (VectorIndex index = open(VectorIndex::open);
                Progress _ = progress("Compacting", -1)) {
            long before = bytes(index.stats());
            index.compact();
            note("Compacted " + directory + " from " + before + " to " + bytes(index.stats()) + " bytes.");
        }
    }

    private static long bytes(Stats stats) {
        return stats.memory().total() + stats.mappedBytes();
    }
}
