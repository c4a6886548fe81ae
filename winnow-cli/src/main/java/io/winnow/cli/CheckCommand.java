package io.winnow.cli;

import io.winnow.VectorIndex;
import picocli.CommandLine.Command;

@Command(name = "check", description = "Verifies an index's checksums and structure.")
final class CheckCommand extends IndexCommand {
    @Override
    void run() {
        try (VectorIndex index = open(VectorIndex::openReadOnly)) {
            index.check();
            out().println("ok: " + Text.count(index.stats().size(), "vector"));
        }
    }
}
