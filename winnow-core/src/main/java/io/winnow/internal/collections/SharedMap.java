package io.winnow.internal.collections;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An immutable map by name. A changed copy shares the buckets that did not change, so it suits thousands of names. */
public final class SharedMap<V> {
    private static final int BUCKETS = 128;

    private final List<Map<String, V>> buckets;
    private final int size;

    private SharedMap(List<Map<String, V>> buckets, int size) {
        this.buckets = buckets;
        this.size = size;
    }

    public static <V> SharedMap<V> empty() {
        return new SharedMap<>(Collections.nCopies(BUCKETS, Map.of()), 0);
    }

    private static int bucketOf(String name) {
        return Math.floorMod(name.hashCode(), BUCKETS);
    }

    public @Nullable V get(String name) {
        return buckets.get(bucketOf(name)).get(name);
    }

    public V getOrDefault(String name, V absent) {
        return buckets.get(bucketOf(name)).getOrDefault(name, absent);
    }

    public int size() {
        return size;
    }

    /** Returns a copy in which the name has this value, or none if that is null. */
    public SharedMap<V> with(String name, @Nullable V value) {
        return withAll(Collections.singletonMap(name, value), _ -> false);
    }

    /** Returns a copy with these entries. A name whose value is null, or is empty by the test, is removed. */
    public SharedMap<V> withAll(Map<String, ? extends @Nullable V> entries, Predicate<V> isEmpty) {
        List<Map<String, V>> changed = new ArrayList<>(buckets);
        boolean[] isCopied = new boolean[BUCKETS];
        int newSize = size;
        for (Map.Entry<String, ? extends @Nullable V> entry : entries.entrySet()) {
            int number = bucketOf(entry.getKey());
            if (!isCopied[number]) {
                changed.set(number, new HashMap<>(buckets.get(number)));
                isCopied[number] = true;
            }
            Map<String, V> bucket = changed.get(number);
            V value = entry.getValue();
            newSize -= bucket.size();
            bucket.compute(entry.getKey(), (_, _) -> value == null || isEmpty.test(value) ? null : value);
            newSize += bucket.size();
        }
        return new SharedMap<>(changed, newSize);
    }

    public void forEach(BiConsumer<String, V> action) {
        buckets.forEach(bucket -> bucket.forEach(action));
    }

    /** Returns a copy with each value changed. */
    public SharedMap<V> map(UnaryOperator<V> change) {
        List<Map<String, V>> changed = new ArrayList<>();
        for (Map<String, V> bucket : buckets) {
            changed.add(new HashMap<>(bucket));
            changed.getLast().replaceAll((_, value) -> change.apply(value));
        }
        return new SharedMap<>(changed, size);
    }

    public Stream<V> values() {
        return buckets.stream().flatMap(bucket -> bucket.values().stream());
    }

    /** Returns a copy of the entries. */
    public NavigableMap<String, V> sorted() {
        NavigableMap<String, V> all = new TreeMap<>();
        buckets.forEach(all::putAll);
        return all;
    }
}
