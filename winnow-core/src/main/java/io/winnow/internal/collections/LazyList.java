package io.winnow.internal.collections;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An immutable list that is loaded a <em>part</em> at a time, when an item of that part is first used. Any thread may use it. */
public final class LazyList<T> {
    private static final int ONE_PART = Integer.SIZE - 1;
    private static final LazyList<?> EMPTY = of(List.of());

    private final int size;
    private final int shift;
    private final IntFunction<List<T>> loader;
    private final AtomicReferenceArray<@Nullable List<T>> parts;

    /** Each part but the last has {@code 1 << shift} items. Threads may race to load one, and then all get the first. */
    public LazyList(int size, int shift, IntFunction<List<T>> loader) {
        this.size = size;
        this.shift = shift;
        this.loader = loader;
        this.parts = new AtomicReferenceArray<>(partsBefore(size));
    }

    /** Returns one whose items are all in memory. */
    public static <T> LazyList<T> of(List<T> items) {
        var list = new LazyList<>(items.size(), ONE_PART, _ -> items);
        if (!items.isEmpty()) {
            list.parts.set(0, items);
        }
        return list;
    }

    @SuppressWarnings("unchecked") // It has no item.
    public static <T> LazyList<T> empty() {
        return (LazyList<T>) EMPTY;
    }

    public int size() {
        return size;
    }

    /** Returns whether it was made {@link #of} items in memory. */
    public boolean isInMemory() {
        return shift == ONE_PART;
    }

    public T get(int index) {
        List<T> part = parts.getAcquire(index >>> shift);
        if (part == null) {
            List<T> loaded = loader.apply(index >>> shift);
            part = Objects.requireNonNullElse(parts.compareAndExchange(index >>> shift, null, loaded), loaded);
        }
        return part.get(index & (1 << shift) - 1);
    }

    /** Returns all the items, and keeps none that it had to load for this. */
    public Stream<T> stream() {
        return IntStream.range(0, parts.length())
                .mapToObj(part -> Objects.requireNonNullElseGet(parts.get(part), () -> loader.apply(part)))
                .flatMap(List::stream);
    }

    /** Returns the items that have been loaded. */
    public Stream<T> loaded() {
        return loaded(0, size);
    }

    /** Returns those that have been loaded of the parts that start in a range of items. */
    public Stream<T> loaded(int from, int to) {
        return IntStream.range(partsBefore(from), partsBefore(to))
                .mapToObj(parts::get)
                .filter(Objects::nonNull)
                .flatMap(List::stream);
    }

    private int partsBefore(int index) {
        return (int) Math.ceilDiv(index, 1L << shift);
    }

    /** Moves the items to an array if they are in memory. Returns the list in which to find those that it leaves null. */
    public LazyList<T> moveTo(@Nullable T[] array) {
        if (!isInMemory()) {
            return this;
        }
        for (int i = 0; i < size; i++) {
            array[i] = get(i);
        }
        return empty();
    }
}
