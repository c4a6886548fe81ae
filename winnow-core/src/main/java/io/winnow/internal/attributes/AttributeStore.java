package io.winnow.internal.attributes;

import io.winnow.Attributes;
import io.winnow.CorruptIndexException;
import io.winnow.Limits;
import io.winnow.internal.collections.SharedMap;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import io.winnow.internal.slots.SlotSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The attributes of one state of an index, by name and kind, and each document's version. Immutable. Deleted slots keep
 * theirs until they move.
 */
public final class AttributeStore {
    /** Up to this many names, reading a slot tries them all. */
    private static final int FEW_NAMES = 32;

    private final int capacity;
    private final SharedMap<AttributeColumns> fields;
    private final Versions versions;

    /** Worked out when a page is first read, and kept up by edits. Readers may race, as a record is safe to share. */
    private final @Nullable PageNames[] pageNames;

    /** The fields in the order of their names, once a slot has been read and if they are few. */
    private volatile @Nullable List<Map.Entry<String, AttributeColumns>> fewFields;

    private AttributeStore(
            int capacity, SharedMap<AttributeColumns> fields, Versions versions, @Nullable PageNames[] pageNames) {
        this.capacity = capacity;
        this.fields = fields;
        this.versions = versions;
        this.pageNames = pageNames;
    }

    private static AttributeStore of(int capacity, Map<String, AttributeColumns> fields, Versions versions) {
        return new AttributeStore(
                capacity,
                SharedMap.<AttributeColumns>empty().withAll(fields, AttributeColumns::isEmpty),
                versions,
                new PageNames[Math.ceilDiv(capacity, Page.SLOTS)]);
    }

    public static AttributeStore empty(int capacity) {
        return of(capacity, Map.of(), Versions.empty(capacity));
    }

    /** Returns the columns of a name, one for each kind of value that it has. */
    public List<Column> columns(String name) {
        return fields.getOrDefault(name, AttributeColumns.EMPTY).columns();
    }

    public long version(int slot) {
        return versions.of(slot);
    }

    public @Nullable Object get(int slot, String name) {
        try {
            return fields.getOrDefault(name, AttributeColumns.EMPTY).get(slot);
        } catch (RuntimeException fault) {
            throw damaged(fault);
        }
    }

    public Attributes get(int slot) {
        return get(slot, _ -> true);
    }

    /** Returns those of a slot's attributes whose names pass a test. */
    public Attributes get(int slot, Predicate<String> isWanted) {
        List<Map.Entry<String, Object>> values = new ArrayList<>();
        try {
            for (Map.Entry<String, AttributeColumns> field : fieldsToTry(slot)) {
                Object value = isWanted.test(field.getKey()) ? field.getValue().get(slot) : null;
                if (value != null) {
                    values.add(Map.entry(field.getKey(), value));
                }
            }
            return Attributes.from(new ValueMap(values));
        } catch (RuntimeException fault) {
            throw damaged(fault);
        }
    }

    private Collection<Map.Entry<String, AttributeColumns>> fieldsToTry(int slot) {
        if (fields.size() > FEW_NAMES) {
            Map<String, AttributeColumns> named = new HashMap<>();
            namesOfPage(slot >>> Page.SHIFT)
                    .forEach(slot, name -> named.put(name, fields.getOrDefault(name, AttributeColumns.EMPTY)));
            return named.entrySet();
        }
        List<Map.Entry<String, AttributeColumns>> all = fewFields;
        if (all == null) {
            all = List.copyOf(fields.sorted().entrySet());
            fewFields = all;
        }
        return all;
    }

    /** Every value was valid when it was put, so only damage keeps one from being read. */
    private static CorruptIndexException damaged(RuntimeException fault) {
        return fault instanceof CorruptIndexException known
                ? known
                : new CorruptIndexException("the index is damaged: " + fault.getMessage());
    }

    private PageNames namesOfPage(int page) {
        PageNames names = pageNames[page];
        if (names == null) {
            names = PageNames.of(fields, page);
            pageNames[page] = names;
        }
        return names;
    }

    /** Returns the number of names, those of deleted slots included. */
    public int names() {
        return fields.size();
    }

    /** Returns the names that at least one of the slots has. */
    public SortedSet<String> names(SlotSet slots) {
        SortedSet<String> names = new TreeSet<>();
        fields.forEach((name, field) -> {
            if (isHeld(field, slots)) {
                names.add(name);
            }
        });
        return names;
    }

    private static boolean isHeld(AttributeColumns field, SlotSet slots) {
        return field.columns().stream().anyMatch(column -> column.hasAny(slots::contains));
    }

    /** Returns the store with each slot at its new place. Those whose place is negative are left out. */
    public AttributeStore moved(IntUnaryOperator newSlot, int newCapacity) {
        Map<String, AttributeColumns> moved = new HashMap<>();
        fields.forEach((name, field) ->
                field.all().forEach(column -> put(moved, name, column.moved(newSlot, newCapacity))));
        return of(newCapacity, moved, versions.moved(newSlot, newCapacity));
    }

    private static void put(Map<String, AttributeColumns> fields, String name, Column column) {
        fields.put(name, fields.getOrDefault(name, AttributeColumns.EMPTY).with(column));
    }

    private List<Column> allColumns() {
        List<Column> columns = new ArrayList<>();
        fields.forEach((_, field) -> field.all().forEach(columns::add));
        return columns;
    }

    public long bytes() {
        return allColumns().stream().mapToLong(Column::bytes).sum() + versions.bytes();
    }

    public void check() {
        allColumns().forEach(Column::check);
    }

    public void writeTo(Sink sink) {
        sink.putInt(allColumns().size());
        fields.sorted()
                .forEach((name, field) -> field.all().forEach(column -> {
                    sink.putString(name);
                    column.writeTo(sink);
                }));
        versions.writeTo(sink);
    }

    public static AttributeStore readFrom(Source source, int capacity) {
        Map<String, AttributeColumns> fields = new HashMap<>();
        for (int left = source.getInt(); left > 0; left--) {
            put(fields, source.getString(), Column.readFrom(source, capacity));
        }
        return of(capacity, fields, Versions.readFrom(source, capacity));
    }

    public Editor edit() {
        return new Editor(this);
    }

    /** Makes a changed copy. */
    public static final class Editor {
        private final Map<String, AttributeEdit> edits = new HashMap<>();
        private final Set<Integer> replaced = new HashSet<>();

        /** The new names of slots, by page, for the pages whose names are worked out. */
        private final Map<Integer, Map<Integer, Collection<String>>> renamed = new HashMap<>();

        private final Versions.Editor versions;
        private final int namesBefore;
        private AttributeStore base;

        /** A copy, as readers may meanwhile fill in pages of the base's that this edit has passed over. */
        private @Nullable PageNames[] pageNames;

        private Editor(AttributeStore base) {
            this.base = base;
            this.versions = new Versions.Editor(base.versions);
            this.namesBefore = base.fields.size();
            this.pageNames = base.pageNames.clone();
        }

        /** Gives attributes to a slot that has never had any. */
        public void add(int slot, Attributes attributes) {
            attributes.asMap().forEach((name, value) -> editOf(name).add(slot, value));
            rename(slot, attributes);
            versions.add(slot);
        }

        /** Notes that a slot's document is deleted, or is about to be replaced. */
        public void remove(int slot, boolean wasAddedHere) {
            versions.remove(slot, wasAddedHere);
        }

        /** Notes that something else of a slot's document has changed. */
        public void raiseVersion(int slot, boolean wasAddedHere) {
            versions.raise(slot, wasAddedHere);
        }

        /** Replaces a slot's attributes. Only the columns whose values differ are touched. */
        public void replace(int slot, Attributes attributes, boolean wasAddedHere) {
            Attributes old = (wasAddedHere || replaced.contains(slot) ? finish() : base).get(slot);
            versions.raise(slot, wasAddedHere);
            replaced.add(slot);
            old.asMap().forEach((name, value) -> {
                if (!value.equals(attributes.get(name))) {
                    editOf(name).clear(slot);
                }
            });
            attributes.asMap().forEach((name, value) -> {
                if (!value.equals(old.get(name))) {
                    editOf(name).add(slot, value);
                }
            });
            rename(slot, attributes);
        }

        private AttributeEdit editOf(String name) {
            return edits.computeIfAbsent(
                    name, _ -> new AttributeEdit(base.fields.getOrDefault(name, AttributeColumns.EMPTY)));
        }

        private void rename(int slot, Attributes attributes) {
            int page = slot >>> Page.SHIFT;
            if (!renamed.containsKey(page) && pageNames[page] == null) {
                pageNames[page] = base.pageNames[page];
            }
            Map<Integer, Collection<String>> slots = renamed.computeIfAbsent(page, _ -> new HashMap<>());
            if (pageNames[page] != null) {
                slots.put(slot, attributes.asMap().keySet());
            }
        }

        /** Returns the store as it stands, whatever its size: what was once acknowledged must always replay. */
        public AttributeStore finish() {
            Map<String, AttributeColumns> changed = new HashMap<>();
            edits.forEach((name, edit) -> changed.put(name, edit.finish(base.capacity)));
            renamed.forEach((page, slots) -> {
                PageNames names = pageNames[page];
                pageNames[page] = names == null ? null : names.with(slots);
            });
            SharedMap<AttributeColumns> fields =
                    changed.isEmpty() ? base.fields : base.fields.withAll(changed, AttributeColumns::isEmpty);
            base = new AttributeStore(base.capacity, fields, versions.finish(), pageNames.clone());
            edits.clear();
            replaced.clear();
            renamed.clear();
            return base;
        }

        /** Like {@link #finish}, for one of several namespaces, whose names the caller limits. */
        public AttributeStore finishShared() {
            // Refuse at once where building the columns could take all the memory.
            requireFewNames(edits.size() - namesBefore);
            return finish();
        }

        /** Like {@link #finish}, but refuses an edit that takes the names of the live slots past their limit. */
        public AttributeStore finishWithinLimits(SlotSet live) {
            AttributeStore store = finishShared();
            if (store.fields.size() <= Math.max(namesBefore, Limits.MAX_ATTRIBUTE_NAMES)) {
                return store;
            }
            Map<String, AttributeColumns> dead = new HashMap<>();
            store.fields.forEach((name, field) -> {
                if (!isHeld(field, live)) {
                    dead.put(name, AttributeColumns.EMPTY);
                }
            });
            SharedMap<AttributeColumns> held = store.fields.withAll(dead, AttributeColumns::isEmpty);
            requireFewNames(held.size());
            return new AttributeStore(store.capacity, held, store.versions, store.pageNames.clone());
        }

        private static void requireFewNames(int names) {
            if (names > Limits.MAX_ATTRIBUTE_NAMES) {
                throw new IllegalArgumentException(
                        "an index may have " + Limits.MAX_ATTRIBUTE_NAMES + " distinct attribute names");
            }
        }
    }
}
