package io.winnow.internal.browse;

import io.winnow.AttributeType;
import io.winnow.Filter;
import io.winnow.ListPage;
import io.winnow.Listing;
import io.winnow.internal.attributes.Column;
import io.winnow.internal.attributes.KeyRanges;
import io.winnow.internal.attributes.Values;
import io.winnow.internal.collections.IntList;
import io.winnow.internal.filter.Literals;
import io.winnow.internal.filter.Selection;
import io.winnow.internal.filter.Slots;
import io.winnow.internal.state.Snapshot;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds one page of a listing in one pass over the matches. Once it holds a page's worth, only values between the
 * token's and the page's last can matter, and that is tested 64 slots at a time.
 */
public final class Lister {
    /** Looking up an id costs about as much as passing over this many matches. */
    private static final int MATCHES_FOR_A_LOOK_UP = 16;

    private final Snapshot state;
    private final Listing listing;
    private final Selection matches;
    private final Comparator<ListPosition> order;
    private final @Nullable ListPosition after;
    private final TopItems<ListPosition> top;

    public Lister(Snapshot state, Listing listing, Filter scope) {
        String token = listing.token();
        this.state = state;
        this.listing = listing;
        this.after = token == null ? null : ListPosition.ofToken(token, listing);
        this.matches = new Selection(state.matchers().bind(scope.and(listing.filter())), state.live());
        this.order = ListPosition.order(listing);
        // One more than the page tells whether another page follows.
        this.top = new TopItems<>(listing.skipped() + listing.pageSize() + 1, order);
    }

    public ListPage page() {
        String name = listing.orderAttribute();
        if (name != null) {
            offerBy(name);
        } else if (!offerNextIds()) {
            matches.forEach((_, word) -> word, this::offerWithoutValue);
        }
        List<ListPosition> found = top.takeAfter(listing.skipped());
        int end = Math.min(found.size(), listing.pageSize());
        List<ListPosition> page = found.subList(0, end);
        return new ListPage(
                page.stream().map(this::item).toList(),
                matches.size(),
                end < found.size() ? page.getLast().toToken(listing) : null);
    }

    /**
     * Tries the ids that follow the token's, for as long as that is cheaper than a pass. Ids mostly lie close together,
     * and paging through them all then takes no pass for each page. Returns whether that filled the page.
     */
    private boolean offerNextIds() {
        int wanted = listing.skipped() + listing.pageSize() + 1;
        if (after == null) {
            return false;
        }
        var found = new IntList();
        long id = after.id();
        for (int tries = matches.size() / MATCHES_FOR_A_LOOK_UP; found.size() < wanted; tries--) {
            if (tries < wanted - found.size() || id == Long.MAX_VALUE) {
                return false;
            }
            int slot = state.slotOf(++id);
            if (slot != Slots.NONE && matches.contains(slot)) {
                found.add(slot);
            }
        }
        Arrays.stream(found.toArray()).forEach(this::offerWithoutValue);
        return true;
    }

    private void offerBy(String name) {
        List<Column> ordered = state.attributes().columns(name).stream()
                .filter(column -> column.kind().type() != AttributeType.POINT)
                .toList();
        if (after == null || after.value() != null) {
            ordered.stream().filter(column -> !column.kind().isList()).forEach(this::offerFrom);
            offerLists(
                    name,
                    ordered.stream()
                            .filter(column -> column.kind().isList())
                            .map(Window::new)
                            .toList());
        }
        ListPosition last = top.last();
        if (last == null) {
            matches.forEach((block, word) -> word & ~held(ordered, block), this::offerWithoutValue);
        }
    }

    /** Returns the slots of a block that have a value in any of the columns. */
    static long held(List<Column> columns, int block) {
        long bits = 0;
        for (Column column : columns) {
            bits |= column.matchBlock(block, KeyRanges.ALL);
        }
        return bits;
    }

    private void offerFrom(Column column) {
        matches.forEach(new Window(column)::narrow, slot -> offer(column.valueOf(column.keysOf(slot)[0]), slot));
    }

    /** A list can get into the page only if one of its elements could. Its elements may be in several columns. */
    private void offerLists(String name, List<Window> windows) {
        if (!windows.isEmpty()) {
            matches.forEach(
                    (block, word) -> {
                        long kept = 0;
                        for (Window window : windows) {
                            kept |= window.narrow(block, word);
                        }
                        return kept;
                    },
                    slot -> offer(
                            extreme(Objects.requireNonNull(state.attributes().get(slot, name))), slot));
        }
    }

    /** The keys of a column that could still get into the page. */
    private final class Window {
        private final Column column;
        private KeyRanges keys;
        private @Nullable ListPosition last;

        Window(Column column) {
            this.column = column;
            this.keys = current();
        }

        @SuppressWarnings("ReferenceEquality") // The page's last place changes only by being replaced.
        long narrow(int block, long word) {
            if (last != top.last()) {
                keys = current();
            }
            return word & column.matchBlock(block, keys);
        }

        private KeyRanges current() {
            last = top.last();
            AttributeType type = column.kind().type();
            Object low = bound(listing.isDescending() ? last : after, type);
            Object high = bound(listing.isDescending() ? after : last, type);
            return type == AttributeType.TEXT
                    ? column.dictionary().cover((String) low, (String) high)
                    : Literals.between(low, high, type);
        }
    }

    private static @Nullable Object bound(@Nullable ListPosition place, AttributeType type) {
        Object value = place == null ? null : place.value();
        if (value == null || !AttributeType.of(value).comparesWith(type)) {
            return null;
        }
        return type == AttributeType.TIMESTAMP ? Values.canonical(value) : value;
    }

    private Object extreme(Object list) {
        Comparator<Object> values = ValueOrder::compare;
        return Collections.min(Values.elements(list), listing.isDescending() ? values.reversed() : values);
    }

    /** Such documents come after all others, by id, so most are turned away before a place is made for them. */
    private void offerWithoutValue(int slot) {
        long id = state.idOf(slot);
        ListPosition last = top.last();
        if ((last == null || id < last.id()) && (after == null || after.value() != null || id > after.id())) {
            top.offer(new ListPosition(null, id, slot));
        }
    }

    private void offer(Object value, int slot) {
        var place = new ListPosition(value, state.idOf(slot), slot);
        if (after == null || order.compare(place, after) > 0) {
            top.offer(place);
        }
    }

    private ListPage.Item item(ListPosition place) {
        int slot = place.slot();
        return new ListPage.Item(
                place.id(),
                state.keyOf(slot),
                state.attributes().get(slot),
                state.attributes().version(slot),
                listing.wantsDocuments() ? state.document(slot) : null);
    }
}
