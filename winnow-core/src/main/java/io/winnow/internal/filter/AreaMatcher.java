package io.winnow.internal.filter;

import io.winnow.internal.attributes.KeyRanges;
import io.winnow.internal.attributes.SortKeys;
import io.winnow.internal.collections.IntList;
import io.winnow.internal.collections.LongList;
import io.winnow.internal.filter.Area.Rectangle;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.Predicate;

/**
 * Passes the slots that have a point in an area. A few squares of the map that cover the area are ranges of keys, and
 * only the points in them are tested exactly.
 */
record AreaMatcher(ColumnMatcher cover, LongPredicate area) implements Matcher {
    /** More squares fit the area more closely, but each is one more range to test. */
    private static final int MAX_SQUARES = 32;

    private static final double COST_OF_EXACT_TEST = 25;

    /** Returns keys among which are those of all the points in an area. */
    static KeyRanges cover(Area area) {
        List<Rectangle> bounds = area.bounds();
        List<Rectangle> squares = List.of(new Rectangle(0, 0, (1L << 32) - 1, (1L << 32) - 1));
        for (int level = 0; level < Integer.SIZE; level++) {
            List<Rectangle> finer = refine(squares, bounds);
            if (finer.size() > MAX_SQUARES) {
                break;
            }
            squares = finer;
        }
        var ends = new LongList();
        for (Rectangle square : squares) {
            long low = SortKeys.ofPlace(square.south(), square.west());
            if (ends.size() > 0 && ends.get(ends.size() - 1) + 1 == low) {
                ends.resize(ends.size() - 1);
            } else {
                ends.add(low);
            }
            ends.add(SortKeys.ofPlace(square.north(), square.east()));
        }
        return KeyRanges.ofEnds(ends);
    }

    /** Splits in four each square that lies partly outside the bounds. The squares stay in the order of their keys. */
    private static List<Rectangle> refine(List<Rectangle> squares, List<Rectangle> bounds) {
        List<Rectangle> finer = new ArrayList<>();
        for (Rectangle square : squares) {
            if (any(bounds, bound -> bound.holds(square))) {
                finer.add(square);
                continue;
            }
            long half = (square.north() - square.south() + 1) / 2;
            for (int quarter = 0; quarter < 4; quarter++) {
                long south = square.south() + (quarter >> 1) * half;
                long west = square.west() + (quarter & 1) * half;
                var part = new Rectangle(south, west, south + half - 1, west + half - 1);
                if (any(bounds, part::overlaps)) {
                    finer.add(part);
                }
            }
        }
        return finer;
    }

    private static boolean any(List<Rectangle> bounds, Predicate<Rectangle> test) {
        for (Rectangle bound : bounds) {
            if (test.test(bound)) {
                return true;
            }
        }
        return false;
    }

    private boolean isInside(int slot) {
        for (long key : cover.column().keysOf(slot)) {
            if (area.test(key)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public boolean matches(int slot) {
        return cover.matches(slot) && isInside(slot);
    }

    @Override
    public long matches(int block, long candidates) {
        long bits = 0;
        for (long rest = cover.matches(block, candidates); rest != 0; rest &= rest - 1) {
            bits |= isInside(block << 6 | Long.numberOfTrailingZeros(rest)) ? rest & -rest : 0;
        }
        return bits;
    }

    @Override
    public void list(IntList out) {
        int from = out.size();
        cover.list(out);
        out.retain(from, this::isInside);
    }

    @Override
    public double passRate() {
        return cover.passRate();
    }

    @Override
    public double slotCost() {
        return cover.slotCost() + cover.passRate() * COST_OF_EXACT_TEST;
    }

    @Override
    public double blockCost() {
        return cover.blockCost() + Long.SIZE * cover.passRate() * COST_OF_EXACT_TEST;
    }

    @Override
    public double listCost() {
        return cover.listCost() + cover.postings() * COST_OF_EXACT_TEST;
    }
}
