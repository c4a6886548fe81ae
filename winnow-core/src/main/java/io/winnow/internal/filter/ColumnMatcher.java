package io.winnow.internal.filter;

import io.winnow.internal.attributes.Column;
import io.winnow.internal.attributes.KeyRanges;
import io.winnow.internal.collections.IntList;

/** Passes the slots that have one of some keys in a column. */
final class ColumnMatcher implements Matcher {
    private final Column column;
    private final KeyRanges wanted;
    private final int occupied;

    /** Counted when first needed, which testing a single slot never does. */
    private long postings = -1;

    ColumnMatcher(Column column, KeyRanges wanted, int occupied) {
        this.column = column;
        this.wanted = wanted;
        this.occupied = occupied;
    }

    Column column() {
        return column;
    }

    KeyRanges wanted() {
        return wanted;
    }

    long postings() {
        if (postings < 0) {
            postings = column.count(wanted);
        }
        return postings;
    }

    @Override
    public double passRate() {
        return Math.min(1, postings() / Math.max(1.0, occupied));
    }

    @Override
    public boolean matches(int slot) {
        return column.matches(slot, wanted);
    }

    @Override
    public long matches(int block, long candidates) {
        return candidates & column.matchBlock(block, wanted);
    }

    @Override
    public int touch(int from, int to) {
        return column.touch(from, to);
    }

    @Override
    public void list(IntList out) {
        column.list(wanted, out);
    }

    @Override
    public double slotCost() {
        return column.kind().isList() ? 80 : 12 + searchCost();
    }

    @Override
    public double blockCost() {
        return column.kind().isList()
                ? 40 + 128 * (1 + searchCost())
                : Math.min(6 + 3 * wanted.size(), Long.SIZE * (1 + searchCost()));
    }

    @Override
    public double listCost() {
        return 45 + 15.0 * wanted.size() + postings() * (column.kind().isList() ? 8 : 0.5);
    }

    private double searchCost() {
        return Math.min(6, 2 * (31 - Integer.numberOfLeadingZeros(wanted.size())));
    }
}
