package io.winnow.cli.table;

import io.winnow.Limits;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** An array of numbers in a mapped file. */
final class MappedArray implements Array {
    /** How the numbers follow each other. */
    enum Order {
        ROWS,
        /** Each row starts with its dimension, as a 32-bit integer. */
        PREFIXED_ROWS,
        COLUMNS
    }

    private final String file;
    private final MemorySegment data;
    private final Element element;
    private final boolean isBigEndian;
    private final Order order;
    private final boolean isMatrix;
    private final long rows;
    private final long dimension;
    private final long rowBytes;

    /** The shape is the number of rows, and for a matrix the dimension. */
    MappedArray(String file, MemorySegment data, List<Long> shape, Element element, boolean isBigEndian, Order order) {
        this.file = file;
        this.data = data;
        this.element = element;
        this.isBigEndian = isBigEndian;
        this.order = order;
        isMatrix = shape.size() == 2;
        rows = shape.getFirst();
        dimension = isMatrix ? shape.getLast() : 1;
        if (dimension < 1 || dimension > Limits.MAX_DIMENSION) {
            throw new InputException(
                    file,
                    "it gives the dimension as " + dimension + ", but that must be from 1 to " + Limits.MAX_DIMENSION
                            + "; is the file what its extension says?");
        }
        rowBytes = dimension * element.bytes() + (order == Order.PREFIXED_ROWS ? Integer.BYTES : 0);
        long bytes = data.byteSize();
        if (order != Order.PREFIXED_ROWS && (bytes % rowBytes != 0 || bytes / rowBytes != rows)) {
            throw new InputException(
                    file,
                    "its header promises " + rows + " rows of " + rowBytes + " bytes, but " + bytes
                            + " bytes follow; it is cut short, or not what its extension says");
        }
    }

    /** Opens a file of the TEXMEX family: .fvecs, .bvecs or .ivecs. */
    static MappedArray withRowPrefixes(Input file, Element element) {
        MemorySegment data = file.map(Integer.BYTES);
        long dimension = data.get(Element.INT, 0);
        long rows = Math.ceilDiv(data.byteSize(), Integer.BYTES + Math.max(dimension, 0) * element.bytes());
        return new MappedArray(file.name(), data, List.of(rows, dimension), element, false, Order.PREFIXED_ROWS);
    }

    /** Opens a file of the big-ann-benchmarks family, which starts with the number of rows and their dimension. */
    static MappedArray withCounts(Input file, Element element) {
        MemorySegment data = file.map(2 * Integer.BYTES);
        List<Long> shape =
                List.of(Integer.toUnsignedLong(data.get(Element.INT, 0)), (long) data.get(Element.INT, Integer.BYTES));
        return new MappedArray(file.name(), data.asSlice(2L * Integer.BYTES), shape, element, false, Order.ROWS);
    }

    @Override
    public long rows() {
        return rows;
    }

    @Override
    public boolean isMatrix() {
        return isMatrix;
    }

    @Override
    public Object cell(long row) {
        long at = row * (order == Order.COLUMNS ? element.bytes() : rowBytes);
        if (!isMatrix) {
            return element.cell(data, at, isBigEndian);
        }
        if (order == Order.PREFIXED_ROWS) {
            requireWholeRow(at, Location.row(file, row + 1));
            at += Integer.BYTES;
        }
        long step = (order == Order.COLUMNS ? rows : 1) * element.bytes();
        return element.vector(data.asSlice(at), (int) dimension, step, isBigEndian);
    }

    private void requireWholeRow(long at, Location place) {
        long left = data.byteSize() - at;
        if (left >= Integer.BYTES && data.get(Element.INT, at) != dimension) {
            throw new InputException(
                    place, "its dimension is " + data.get(Element.INT, at) + ", but the first row's is " + dimension);
        }
        if (left < rowBytes) {
            throw new InputException(place, "the file is cut short within this row");
        }
    }
}
