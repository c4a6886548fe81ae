package io.winnow.internal.attributes;

import io.winnow.internal.collections.LazyList;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The pages of one column. Immutable. An edited copy shares the pages that did not change. */
final class Pages {
    private static final int PAGES_PER_PART = 8;

    /** Null where a page has not been taken from {@link #saved}. Readers may race to fill one in, as its fields are final. */
    private final @Nullable Page[] pages;

    private final LazyList<Page> saved;

    private Pages(@Nullable Page[] pages, LazyList<Page> saved) {
        this.pages = pages;
        this.saved = saved;
    }

    /** Returns the empty pages for this many slots. */
    static Pages empty(int capacity) {
        var pages = new Page[Math.ceilDiv(capacity, Page.SLOTS)];
        Arrays.fill(pages, SparsePage.EMPTY);
        return new Pages(pages, LazyList.empty());
    }

    int count() {
        return pages.length;
    }

    Page get(int number) {
        Page page = pages[number];
        return page != null ? page : load(number);
    }

    private Page load(int number) {
        Page page = saved.get(number);
        pages[number] = page;
        return page;
    }

    Page ofSlot(int slot) {
        return get(slot >>> Page.SHIFT);
    }

    /** Returns a copy in which some slots have lost their keys, and then entries were added. */
    Pages edited(Entries cleared, Entries added, Kind kind) {
        Entries gone = cleared.sortedBySlot();
        Entries come = added.sortedBySlot();
        @Nullable Page[] edited = pages.clone();
        for (int nextGone = 0, nextCome = 0; nextGone < gone.size() || nextCome < come.size(); ) {
            int page = Math.min(gone.pageAt(nextGone), come.pageAt(nextCome));
            Entries goneHere = gone.ofPage(page, nextGone);
            Entries comeHere = come.ofPage(page, nextCome);
            edited[page] = get(page).with(goneHere, comeHere, kind);
            nextGone += goneHere.size();
            nextCome += comeHere.size();
        }
        return new Pages(edited, saved);
    }

    /** Returns the memory of the pages that are in use. */
    long bytes() {
        return Arrays.stream(pages)
                .filter(Objects::nonNull)
                .mapToLong(Page::bytes)
                .sum();
    }

    void writeTo(Sink sink) {
        sink.putParts(
                pages.length, PAGES_PER_PART, (part, number) -> get(number).writeTo(part));
    }

    static Pages readFrom(Source source, int capacity) {
        var pages = new Page[Math.ceilDiv(capacity, Page.SLOTS)];
        return new Pages(pages, source.getParts(pages.length, Page::readFrom).moveTo(pages));
    }
}
