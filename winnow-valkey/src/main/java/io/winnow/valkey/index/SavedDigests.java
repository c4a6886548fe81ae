package io.winnow.valkey.index;

import io.winnow.Filter;
import io.winnow.ListPage;
import io.winnow.Listing;
import io.winnow.VectorIndex;
import io.winnow.valkey.syntax.Schema;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * The {@linkplain Update#digest digests} of the documents in a saved index. A scan of the keys strikes out those that it
 * meets, and need not index their keys again. The rest are of keys that have changed or gone. For one thread at a time.
 */
final class SavedDigests {
    private static final long EMPTY = 0;

    private static final long STRUCK = 1;
    private static final int PAGE = 16_384;

    /** By linear probing, and at most half full. */
    private final long[] table;

    SavedDigests(VectorIndex index) {
        this.table = new long[Math.toIntExact(2L * index.size() + 1)];
        // Each page costs a pass over the index, so there are few.
        Listing listing = Listing.of(Math.max(PAGE, index.size() / 16));
        for (String token = null; ; ) {
            ListPage page = index.list(listing.after(token));
            page.items()
                    .forEach(item ->
                            add((Long) Objects.requireNonNull(item.attributes().get(Schema.DIGEST))));
            token = page.nextToken();
            if (token == null) {
                break;
            }
        }
    }

    private void add(long digest) {
        table[placeOf(digest)] = digest;
    }

    /** Returns where a digest is, or would be. */
    private int placeOf(long digest) {
        int place = (int) Math.unsignedMultiplyHigh(digest, table.length);
        while (table[place] != EMPTY && table[place] != digest) {
            place = place + 1 == table.length ? 0 : place + 1;
        }
        return place;
    }

    /** Returns whether the index holds a key just as it is now. */
    boolean strike(long digest) {
        int place = placeOf(digest);
        boolean isThere = isListed(table[place]);
        if (isThere) {
            table[place] = STRUCK;
        }
        return isThere;
    }

    private static boolean isListed(long entry) {
        return entry != EMPTY && entry != STRUCK;
    }

    /** Returns the filter of the documents that were not struck out. */
    Filter rest() {
        List<Long> digests =
                Arrays.stream(table).filter(SavedDigests::isListed).boxed().toList();
        return Filter.in(Schema.DIGEST, digests);
    }
}
