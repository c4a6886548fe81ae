package io.winnow.cli;

import io.winnow.Filter;
import io.winnow.VectorIndex;
import io.winnow.cli.export.JsonExport;
import io.winnow.cli.export.ParquetExport;
import io.winnow.cli.read.IndexSource;
import io.winnow.cli.read.ReadOptions;
import io.winnow.cli.read.Source;
import io.winnow.cli.read.SvsSource;
import io.winnow.cli.read.TableSource;
import io.winnow.cli.read.Target;
import io.winnow.cli.table.InputException;
import io.winnow.cli.table.Parts;
import io.winnow.cli.table.Table;
import io.winnow.cli.table.Tables;
import io.winnow.svs.SvsDirectory;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Opens what the user named: tables in any format, or one index or export. */
final class Sources {
    private Sources() {}

    static Source open(List<Path> paths, Table.Use use, ReadOptions options) {
        for (Path path : paths) {
            if (VectorIndex.existsIn(path) || SvsDirectory.existsIn(path)) {
                requireAlone(path.toString(), paths.size());
                return VectorIndex.existsIn(path)
                        ? new IndexSource(path, new Target(VectorIndex.openReadOnly(path), ""), Filter.all(), () -> {})
                        : new SvsSource(path, SvsDirectory.read(path));
            }
        }
        List<Parts.Part> parts = Tables.parts(paths, use, options.table());
        for (Parts.Part part : parts) {
            Optional<Source> export =
                    JsonExport.open(part.file(), options.table().encoding()).or(() -> ParquetExport.open(part.table()));
            if (export.isPresent()) {
                requireAlone(part.table().name(), parts.size());
                return export.get();
            }
        }
        return new TableSource(Parts.join(parts), use, options);
    }

    /** Refuses an option that names a column which no input has. */
    static void requireColumns(Source source, List<Path> paths, ReadOptions options) {
        for (String name : options.namedColumns()) {
            if (source.columns().stream().noneMatch(name::equalsIgnoreCase)) {
                throw new InputException(
                        paths.getFirst().toString(), "there is no column '" + name + "' among " + source.columns());
            }
        }
    }

    /** Indexes cannot be joined, because each may have given the same id to a different document. */
    private static void requireAlone(String name, int inputs) {
        if (inputs > 1) {
            throw new InputException(name, "an index or its export must be the only input of a command");
        }
    }
}
