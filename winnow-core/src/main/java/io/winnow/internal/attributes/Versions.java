package io.winnow.internal.attributes;

import io.winnow.internal.memory.Integrity;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/**
 * The version of each slot's document. Immutable. A change of attributes adds one. A put takes a version above that of
 * every document which was ever deleted or replaced, so no id or key has the same version twice.
 *
 * <p>Versions of 1 are not stored, so an index that only grows pays nothing.
 */
final class Versions {
    private static final long FIRST = 1;

    private final Pages pages;
    private final long ofNextPut;

    private Versions(Pages pages, long ofNextPut) {
        this.pages = pages;
        this.ofNextPut = ofNextPut;
    }

    static Versions empty(int capacity) {
        return new Versions(Pages.empty(capacity), FIRST);
    }

    long of(int slot) {
        long[] stored = pages.ofSlot(slot).keysOf(slot);
        return stored.length == 0 ? FIRST : stored[0];
    }

    Versions moved(IntUnaryOperator newSlot, int capacity) {
        var old = new Entries();
        var entries = new Entries();
        for (int page = 0; page < pages.count(); page++) {
            old.clear();
            pages.get(page).addTo(old, page << Page.SHIFT, slot -> newSlot.applyAsInt(slot) >= 0);
            for (int i = 0; i < old.size(); i++) {
                entries.add(newSlot.applyAsInt(old.slot(i)), old.key(i));
            }
        }
        return new Versions(Pages.empty(capacity).edited(new Entries(), entries, Kind.INTEGER), ofNextPut);
    }

    long bytes() {
        return pages.bytes();
    }

    void writeTo(Sink sink) {
        sink.putLong(ofNextPut);
        pages.writeTo(sink);
    }

    static Versions readFrom(Source source, int capacity) {
        if (source.version() < 2) {
            return empty(capacity);
        }
        long ofNextPut = source.getLong();
        Integrity.require(ofNextPut >= FIRST, "the next version is out of range");
        return new Versions(Pages.readFrom(source, capacity), ofNextPut);
    }

    /** Makes a changed copy. Where a slot was added by this edit, the caller says so. */
    static final class Editor {
        private final Entries added = new Entries();
        private final Map<Integer, Long> raised = new HashMap<>();
        private Versions base;
        private long ofNextPut;

        Editor(Versions base) {
            this.base = base;
            this.ofNextPut = base.ofNextPut;
        }

        void add(int slot) {
            if (ofNextPut != FIRST) {
                added.add(slot, ofNextPut);
            }
        }

        void raise(int slot, boolean wasAddedHere) {
            long next = of(slot, wasAddedHere) + 1;
            raised.put(slot, next);
        }

        void remove(int slot, boolean wasAddedHere) {
            ofNextPut = Math.max(ofNextPut, of(slot, wasAddedHere) + 1);
        }

        private long of(int slot, boolean wasAddedHere) {
            Long version = raised.get(slot);
            return version != null ? version : (wasAddedHere && added.size() > 0 ? finish() : base).of(slot);
        }

        Versions finish() {
            var cleared = new Entries();
            raised.forEach((slot, version) -> {
                cleared.add(slot, 0);
                added.add(slot, version);
            });
            Pages pages = added.size() == 0 ? base.pages : base.pages.edited(cleared, added, Kind.INTEGER);
            base = new Versions(pages, ofNextPut);
            added.clear();
            raised.clear();
            return base;
        }
    }
}
