package io.winnow.cli;

import io.winnow.VectorIndex;
import io.winnow.cli.read.Target;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "delete",
        description = "Deletes documents by id or by filter.",
        footer = {
            "%nExamples:",
            "  winnow delete products --ids 1,2,3",
            "  winnow delete products --where \"stock = 0\""
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class DeleteCommand extends DocumentCommand {
    @Mixin
    private SelectionOptions selection;

    @Override
    void run() {
        require(!selection.isEmpty(), "give --ids or --where");
        try (VectorIndex index = open(VectorIndex::open)) {
            Target target = target(index);
            int deleted = target.documents().delete(selection.filter(target, this::note));
            note("Deleted " + Text.count(deleted, "vector") + "; " + place() + " holds "
                    + target.documents().size() + ".");
        }
    }
}
