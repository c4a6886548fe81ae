package io.winnow.cli;

import io.winnow.VectorIndex;
import io.winnow.cli.read.Target;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A sub-command on the documents of an index, or of one of its namespaces. */
abstract class DocumentCommand extends IndexCommand {
    @Option(names = "--namespace", paramLabel = "NAME", description = "Work on this namespace's documents.")
    private @Nullable String namespace;

    /** Returns the documents to write to, which need not exist yet. */
    final Target destination(VectorIndex index) {
        // An unset shell variable must not lead into the wrong documents.
        require(namespace == null || !namespace.isEmpty(), "--namespace may not be empty");
        return new Target(index, Objects.requireNonNullElse(namespace, ""));
    }

    /** Returns the documents to read or change. */
    final Target target(VectorIndex index) {
        if (namespace == null && index.size() == 0 && !index.namespaces().isEmpty()) {
            note("Every document of " + directory + " is in a namespace; --namespace names one.");
        }
        return existing(index);
    }

    /** Like {@link #target}, but for commands that cover all namespaces, so it does not suggest --namespace. */
    final Target existing(VectorIndex index) {
        Target target = destination(index);
        if (namespace != null
                && target.documents().size() == 0
                && !index.namespaces().contains(namespace)) {
            throw new IllegalArgumentException(directory + " has no namespace '" + namespace + "'");
        }
        return target;
    }

    /** Returns how a message speaks of the documents. */
    final String place() {
        return namespace == null ? directory.toString() : "the namespace '" + namespace + "'";
    }
}
