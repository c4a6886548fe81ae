package io.winnow.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.winnow.ListPage;
import io.winnow.Listing;
import io.winnow.VectorIndex;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The bytes of a page token. Whatever place a token names, the page after it is an end of the whole listing. */
public class PageTokenFuzzTest {
    private static final VectorIndex INDEX = Sample.inMemory();

    private static Stream<Listing> listings(int size) {
        return Stream.concat(
                Stream.of(Listing.of(size), Listing.of(size).orderByDescending("b")),
                Stream.of("a", "number", "tags", "time").map(Listing.of(size)::orderBy));
    }

    public static List<byte[]> seeds() {
        return Stream.concat(listings(2), listings(9))
                .map(listing ->
                        Base64.getUrlDecoder().decode(INDEX.list(listing).nextToken()))
                .toList();
    }

    @Test
    void eachSeedFitsOneListing() {
        assertThat(seeds()).allMatch(seed -> listingsThatTake(seed) == 1);
    }

    public static void fuzzerTestOneInput(byte[] input) {
        listingsThatTake(input);
    }

    private static long listingsThatTake(byte[] input) {
        String token = Base64.getUrlEncoder().withoutPadding().encodeToString(input);
        return listings(100).filter(listing -> takes(listing, token)).count();
    }

    private static boolean takes(Listing listing, String token) {
        List<ListPage.Item> rest;
        try {
            rest = INDEX.list(listing.after(token)).items();
        } catch (IllegalArgumentException refusal) {
            assertThat(refusal).hasMessageContaining("page token");
            return false;
        }
        List<ListPage.Item> all = INDEX.list(listing).items();
        assertThat(rest).isEqualTo(all.subList(all.size() - rest.size(), all.size()));
        return true;
    }
}
