package io.winnow.internal.attributes;

import java.util.HashMap;
import java.util.Map;

/** Finds a tag in an array by its hash, in six bytes a tag where a {@link HashMap} takes fifty. Immutable. */
final class TagTable {
    /** Anyone can make strings whose hashes collide. Those that find no place this near go to a map that bears it. */
    private static final int MAX_PROBES = 16;

    private final String[] tags;

    /** By linear probing, an index into the tags plus one, or 0 if free. */
    private final int[] places;

    private final Map<String, Integer> crowdedOut = new HashMap<>();

    TagTable(String[] tags) {
        this.tags = tags;
        this.places = new int[tags.length + tags.length / 2 + MAX_PROBES];
        for (int index = 0; index < tags.length; index++) {
            int home = home(tags[index]);
            int at = home;
            while (at < home + MAX_PROBES && places[at] != 0) {
                at++;
            }
            if (at < home + MAX_PROBES) {
                places[at] = index + 1;
            } else {
                crowdedOut.put(tags[index], index);
            }
        }
    }

    private int home(String tag) {
        return (int)
                Math.unsignedMultiplyHigh(tag.hashCode() * 0x9E37_79B9_7F4A_7C15L, places.length - MAX_PROBES + 1L);
    }

    /** Returns a tag's index, or -1. */
    int indexOf(String tag) {
        for (int at = home(tag), end = at + MAX_PROBES; at < end; at++) {
            int index = places[at] - 1;
            if (index < 0 || (tags[index].hashCode() == tag.hashCode() && tags[index].equals(tag))) {
                return index;
            }
        }
        return crowdedOut.getOrDefault(tag, -1);
    }
}
