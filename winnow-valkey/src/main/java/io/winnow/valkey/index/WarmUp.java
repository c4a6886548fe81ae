package io.winnow.valkey.index;

import io.winnow.valkey.server.Deadline;
import io.winnow.valkey.server.Key;
import io.winnow.valkey.syntax.Schema;
import io.winnow.valkey.syntax.SearchRequest;
import java.util.List;

/** Loads the classes that a first command needs, which could otherwise take longer than a client's default timeout. */
public final class WarmUp {
    private static final String SCHEMA =
            "i SCHEMA w TEXT t TAG n NUMERIC v VECTOR HNSW 6 DIM 1 TYPE FLOAT32 DISTANCE_METRIC COSINE";

    private WarmUp() {}

    public static void start() {
        Writer.THREADS.execute(() -> {
            Schema schema = Schema.parse(List.of(SCHEMA.split(" ", -1)));
            try (var mirror = new Mirror(schema)) {
                mirror.apply(new Update("k", List.of("words", "tag", "1", "AAAA"), Key.NEVER, false, false));
                mirror.commit();
                List<String> search = List.of("i", "word @t:{tag} @n:[0 1]=>[KNN 2 @v $q]", "PARAMS", "2", "q", "AAAA");
                new MirrorSearch(mirror, new SearchRequest(search, schema), new Deadline()).run(0, 2);
            }
        });
    }
}
