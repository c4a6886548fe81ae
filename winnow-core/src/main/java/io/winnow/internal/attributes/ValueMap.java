package io.winnow.internal.attributes;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One document's values in the order of their names. Immutable. Whoever makes one has checked its names and values. */
public final class ValueMap extends AbstractMap<String, Object> {
    private final List<Map.Entry<String, Object>> entries;

    /** Takes immutable entries with distinct names, in a list that it may sort. */
    public ValueMap(List<Map.Entry<String, Object>> entries) {
        entries.sort(Map.Entry.comparingByKey());
        this.entries = List.copyOf(entries);
    }

    @Override
    public @Nullable Object get(Object name) {
        for (int low = 0, high = entries.size(); name instanceof String wanted && low < high; ) {
            int middle = (low + high) >>> 1;
            int side = entries.get(middle).getKey().compareTo(wanted);
            if (side == 0) {
                return entries.get(middle).getValue();
            } else if (side < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return null;
    }

    @Override
    public boolean containsKey(Object name) {
        return get(name) != null;
    }

    @Override
    public int size() {
        return entries.size();
    }

    @Override
    public Set<Map.Entry<String, Object>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public Iterator<Map.Entry<String, Object>> iterator() {
                return entries.iterator();
            }

            @Override
            public int size() {
                return entries.size();
            }
        };
    }
}
