package io.winnow.cli;

import io.winnow.VectorIndex;
import io.winnow.cli.read.Entry;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "calibrate", description = "Makes recall targets hold for queries that are unlike the stored vectors.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CalibrateCommand extends IndexCommand {
    @Parameters(
            index = "1",
            paramLabel = "QUERIES",
            description = "A few hundred sample queries. They are saved with the index.")
    private Path queries;

    @Mixin
    private FileOptions files;

    @Override
    void run() {
        List<float[]> samples = files.readQueries(queries, null, Set.of(), this::note).stream()
                .map(Entry::requireVector)
                .toList();
        try (VectorIndex index = open(VectorIndex::open)) {
            index.calibrate(samples);
        }
        note("Calibrated " + directory + " on " + Text.count(samples.size(), "sample") + ".");
    }
}
