package io.winnow.valkey.index;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keys that change while searches run. Only the watches hold on to the chain, so it is as long as the oldest needs. */
final class ChangeLog {
    private static final class Link {
        final String key;

        @Nullable
        Link next;

        Link(String key) {
            this.key = key;
        }
    }

    /** Knows of every change since it was made. */
    static final class Watch {
        private final Set<String> changed = new HashSet<>();
        private Link seen;

        private Watch(Link start) {
            this.seen = start;
        }

        boolean hasChanged(String key) {
            for (Link next; (next = seen.next) != null; seen = next) {
                changed.add(next.key);
            }
            return !changed.isEmpty() && changed.contains(key);
        }
    }

    private Link last = new Link("");

    void add(String key) {
        var link = new Link(key);
        last.next = link;
        last = link;
    }

    Watch watch() {
        return new Watch(last);
    }
}
