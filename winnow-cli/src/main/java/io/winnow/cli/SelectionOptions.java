package io.winnow.cli;

import io.winnow.Document;
import io.winnow.Filter;
import io.winnow.cli.read.Target;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which documents {@code delete} and {@code patch} change. */
final class SelectionOptions {
    @Option(names = "--ids", split = ",", paramLabel = "ID", description = "The ids, as results show them.")
    List<String> names = List.of();

    @Option(
            names = "--where",
            paramLabel = "EXPR",
            description = "A filter, written like SQL's WHERE. With ids, a condition on them.")
    @Nullable
    String where;

    @Option(names = "--strict", description = "Fail and change nothing, unless every id is there and passes --where.")
    private boolean isStrict;

    boolean isEmpty() {
        return names.isEmpty() && where == null;
    }

    /** Returns what both the ids and the filter allow. */
    Filter filter(Target target, Consumer<String> notes) {
        Filter condition = target.filter(where);
        if (names.isEmpty()) {
            return condition;
        }
        return condition.and(Filter.ids(names.stream()
                .flatMapToLong(
                        name -> id(target, target.find(name).isPresent() ? name : name.strip(), condition, notes))
                .toArray()));
    }

    /** Returns the id of a named document, if it is there. No other process can write while this one has the index open. */
    LongStream id(Target target, String name, Filter condition, Consumer<String> notes) {
        Optional<Document> document = isStrict ? Optional.of(target.require(name)) : target.find(name);
        if (document.isEmpty()) {
            notes.accept("There is no id '" + name + "'.");
            return LongStream.empty();
        }
        long id = document.get().id();
        if (isStrict && target.documents().count(condition.and(Filter.ids(id))) == 0) {
            throw new IllegalArgumentException("the id '" + name + "' does not pass --where, so nothing was changed");
        }
        return LongStream.of(id);
    }
}
