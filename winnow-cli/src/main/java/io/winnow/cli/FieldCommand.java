package io.winnow.cli;

import io.winnow.VectorIndex;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "field",
        description = "Adds a field of named vectors with settings of its own, or drops one with all its vectors.",
        footer = {
            "%nExample, which moves to a new embedding model:",
            "  winnow field docs v2 --dimension 1024 --metric cosine",
            "  winnow patch docs new-embeddings.parquet --named-vector v2",
            "  winnow field docs v1 --drop"
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class FieldCommand extends IndexCommand {
    @Parameters(index = "1", paramLabel = "NAME", description = "The field.")
    private String name;

    @Option(names = "--drop", description = "Remove the field, in every namespace.")
    private boolean drops;

    @Mixin
    private SettingsOptions settings;

    @Override
    void run() {
        Integer dimension = settings.dimension;
        require(drops == (dimension == null), "give either --dimension or --drop");
        try (VectorIndex index = open(VectorIndex::open)) {
            if (dimension != null) {
                index.addVectorField(
                        name, settings.builder(dimension, Optional.empty()).settings());
            } else if (!index.dropVectorField(name)) {
                throw new IllegalArgumentException(directory + " has no field of vectors called '" + name + "'");
            }
        }
    }
}
