package io.winnow.internal.browse;

import io.winnow.Attributes;
import io.winnow.Listing;
import io.winnow.internal.attributes.AttributeCodec;
import io.winnow.internal.filter.Slots;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A document's place in the order of a listing.
 *
 * @param value the single value that it is ordered by, or null if it has none
 * @param slot its slot, or {@link Slots#NONE} in a place that was read from a token
 */
record ListPosition(@Nullable Object value, long id, int slot) {
    static Comparator<ListPosition> order(Listing listing) {
        int sign = listing.isDescending() ? -1 : 1;
        return (a, b) -> {
            int byValue = a.value == null || b.value == null
                    ? Boolean.compare(a.value == null, b.value == null)
                    : sign * ValueOrder.compare(a.value, b.value);
            return byValue != 0 ? byValue : Long.compare(a.id, b.id);
        };
    }

    /** A token names its order too, as in another it would be a wrong place. */
    private static String orderOf(Listing listing) {
        String name = listing.orderAttribute();
        return name == null ? "id" : "'" + name + "'" + (listing.isDescending() ? ", descending" : "");
    }

    String toToken(Listing listing) {
        Attributes parts = Attributes.of("o", orderOf(listing), "v", value, "i", id);
        ByteBuffer bytes = ByteBuffer.allocate(AttributeCodec.maxBytes(parts));
        AttributeCodec.encode(parts, bytes);
        return Base64.getUrlEncoder().withoutPadding().encodeToString(Arrays.copyOf(bytes.array(), bytes.position()));
    }

    static ListPosition ofToken(String token, Listing listing) {
        ByteBuffer bytes;
        Attributes parts;
        try {
            bytes = ByteBuffer.wrap(Base64.getUrlDecoder().decode(token));
            parts = AttributeCodec.decode(bytes);
        } catch (RuntimeException _) {
            throw notAToken();
        }
        if (bytes.hasRemaining() || !(parts.get("i") instanceof Long id) || parts.get("v") instanceof List) {
            throw notAToken();
        }
        if (!orderOf(listing).equals(parts.get("o"))) {
            throw new IllegalArgumentException("the page token is not of a listing ordered by " + orderOf(listing));
        }
        return new ListPosition(parts.get("v"), id, Slots.NONE);
    }

    private static IllegalArgumentException notAToken() {
        return new IllegalArgumentException("the page token is not one that a listing gave; it may be cut short");
    }
}
