package io.winnow.cli.read;

import io.winnow.cli.cell.Bytes;
import io.winnow.cli.cell.Cells;
import io.winnow.cli.cell.DateOrder;
import io.winnow.cli.cell.DecimalMark;
import io.winnow.cli.cell.ListText;
import io.winnow.cli.cell.Untyped;
import io.winnow.cli.read.ValueProfile.Example;
import io.winnow.cli.read.ValueProfile.Trait;
import io.winnow.cli.table.Location;
import io.winnow.cli.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the cells of one column look like, over all its rows. Its role and its type are chosen from this. */
final class ColumnProfile {
    /** A list of numbers this long is only counted, as looking at each would double the time to read a file. */
    private static final int LONG_LIST = 32;

    private static final int BYTE_SAMPLES = 32;

    /** The cells that the file does not call lists. Text that spells a list counts as text here. */
    final ValueProfile scalars = new ValueProfile();

    /** The elements of lists, typed or spelt. */
    final ValueProfile elements = new ValueProfile();

    final Lengths numberLists = new Lengths();
    final Lengths bytes = new Lengths();
    final List<byte[]> byteSamples = new ArrayList<>();

    long typedLists;
    long speltLists;

    /** Whether some spelt list could be nothing else, unlike "[deleted]". */
    boolean hasPlainList;

    boolean hasFractionList;

    /** Whether some cell is not a whole number in its usual spelling, so that as an id it is text. */
    boolean hasTextId;

    /** The first cell that no attribute can hold, with the kind of its value as the text. */
    @Nullable
    Example unreadable;

    /** How many cells are of some kind, and whether they are all as long as the first. */
    static final class Lengths {
        long count;
        int first;
        boolean isEven = true;

        void add(int length) {
            first = count++ == 0 ? length : first;
            isEven &= length == first;
        }
    }

    /** Returns how many cells are not missing. */
    long count() {
        return scalars.count(Trait.VALUE) + typedLists;
    }

    boolean isMostly(Lengths kind) {
        return kind.count > 0 && 2 * kind.count >= count();
    }

    boolean isMostlyNumbers() {
        return scalars.isMostly(Trait.NUMBER) && typedLists == 0;
    }

    void add(Object cell, Location place) {
        hasTextId = hasTextId || (!"".equals(cell) && IdColumn.number(cell) == null);
        switch (cell) {
            case float[] vector
            when vector.length >= LONG_LIST -> {
                typedLists++;
                addNumberList(vector.length, true);
            }
            case float[] _, List<?> _ -> {
                typedLists++;
                addList(Objects.requireNonNull(Cells.elements(cell)), place);
            }
            case Table.Unreadable value -> addUnreadable(value.kind(), place);
            default -> addScalar(cell, place);
        }
    }

    private void addScalar(Object cell, Location place) {
        // Few columns could be bytes, so those that plainly are not are spared the test.
        if (bytes.count + BYTE_SAMPLES > count() && Bytes.isBytes(cell)) {
            addBytes(cell, place);
        }
        String text = Cells.text(cell);
        if (text != null
                && Cells.looksLikeVector(text)
                && (text.length() > 8 * LONG_LIST || cell instanceof String || text.contains(";"))) {
            addNumberList(Cells.components(text).size(), text.contains(".") || text.contains(";"));
            speltLists += cell instanceof Untyped ? 1 : 0;
            hasPlainList = true;
        } else if (text != null && cell instanceof Untyped) {
            List<@Nullable Object> list = ListText.parse(text);
            if (list != null) {
                speltLists++;
                hasPlainList |= text.startsWith("{")
                        || list.size() != 1
                        || !(list.getFirst() instanceof Untyped word)
                        || DecimalMark.isNumber(word.text())
                        || DateOrder.DMY.parse(word.text()) != null;
                addList(list, place);
            }
        }
        scalars.add(cell, place);
    }

    private void addBytes(Object cell, Location place) {
        String text = Cells.text(cell);
        bytes.add(text == null ? ((byte[]) cell).length : text.length());
        byte[] sample = byteSamples.size() < BYTE_SAMPLES ? Bytes.of(cell) : null;
        if (sample != null) {
            byteSamples.add(sample);
        }
        if (text == null) {
            addUnreadable("bytes", place);
        }
    }

    private void addList(List<?> list, Location place) {
        Object first = list.isEmpty() ? null : list.getFirst();
        boolean isNumbers = first instanceof Number
                || (first instanceof Untyped word && DecimalMark.isNumber(word.text()))
                || (first instanceof String quoted
                        && list.size() > 1
                        && quoted.contains(".")
                        && DecimalMark.POINT.plain(quoted) != null);
        if (isNumbers) {
            addNumberList(list.size(), list.stream().anyMatch(ColumnProfile::isFraction));
        }
        if (!isNumbers || list.size() < LONG_LIST) {
            for (Object element : list) {
                switch (element) {
                    case null -> {}
                    case List<?> _, float[] _ -> addUnreadable("lists inside lists", place);
                    case byte[] _ -> addUnreadable("lists of bytes", place);
                    case Table.Unreadable value -> addUnreadable(value.kind(), place);
                    default -> elements.add(element, place);
                }
            }
        }
    }

    private static boolean isFraction(@Nullable Object element) {
        String text = Cells.text(element);
        return text == null ? element instanceof Double || element instanceof Float : !Cells.isWhole(text);
    }

    private void addNumberList(int length, boolean hasFractions) {
        numberLists.add(length);
        hasFractionList |= hasFractions;
    }

    private void addUnreadable(String kind, Location place) {
        if (unreadable == null) {
            unreadable = new Example(place, kind);
        }
    }
}
