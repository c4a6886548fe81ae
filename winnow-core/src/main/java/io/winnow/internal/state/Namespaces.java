package io.winnow.internal.state;

import io.winnow.Attributes;
import io.winnow.Filter;
import io.winnow.internal.attributes.AttributeStore;
import io.winnow.internal.collections.SharedMap;
import io.winnow.internal.filter.MatchAll;
import io.winnow.internal.filter.Matcher;
import io.winnow.internal.filter.Matchers;
import io.winnow.internal.filter.Slots;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import io.winnow.internal.slots.SlotSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Which namespace each document is in, and what is kept for each. Immutable.
 *
 * <p>Namespaces share the vectors' cells and graph, the attribute columns and the tables of ids and keys, so a small one
 * costs little more than its documents. Membership is a tag in a column that users cannot name, and is searched as fast
 * as any tag. The documents of the index itself have no such tag.
 *
 * @param members null while no document has one
 * @param documents the live documents in all the namespaces but the index's own
 */
public record Namespaces(@Nullable AttributeStore members, SharedMap<Tenant> tenants, int documents) {
    public static final Namespaces NONE = new Namespaces(null, SharedMap.empty(), 0);

    /** The name under which the index's own documents go. */
    public static final String ROOT = "";

    public static final int NO_QUOTA = -1;

    private static final String TAG = "namespace";

    /**
     * What is kept for a namespace.
     *
     * @param names if not null, no fewer than the attribute names of its documents. It is not saved
     */
    public record Tenant(
            int documents,
            int quota,
            IdCounters ids,
            @Nullable Set<String> names) {
        public static final Tenant NEW = new Tenant(0, NO_QUOTA, IdCounters.NONE, null);
    }

    public Tenant tenant(String name) {
        return Objects.requireNonNullElse(tenants.get(name), Tenant.NEW);
    }

    /** Returns the attributes that make a slot a member. */
    public static Attributes tagOf(String name) {
        return Attributes.of(TAG, name);
    }

    /** Returns the namespace of a live slot. */
    public String of(int slot) {
        return members != null && members.get(slot, TAG) instanceof String name ? name : ROOT;
    }

    /** Returns what is added to the hash of an id or a key in a namespace. It is part of the file format, and 0 for the root. */
    public static long salt(String name) {
        return name.hashCode() * 0xD6E8_FEB8_6659_FD93L;
    }

    /** Returns what passes the live slots of a namespace. */
    Matcher matcher(String name, Slots slots) {
        if (name.isEmpty() && documents == 0) {
            return MatchAll.PASSES;
        }
        return new Matchers(members == null ? AttributeStore.empty(0) : members, slots)
                .bindUnchecked(name.isEmpty() ? Filter.isNull(TAG) : Filter.eq(TAG, name));
    }

    /** Returns the namespaces that have a document or a quota. */
    public SortedSet<String> names() {
        SortedSet<String> names = new TreeSet<>(tenants.sorted().keySet());
        names.removeIf(name -> name.isEmpty() || (tenant(name).documents == 0 && tenant(name).quota == NO_QUOTA));
        return names;
    }

    Namespaces moved(IntUnaryOperator newSlot, int capacity) {
        return new Namespaces(
                members == null || documents == 0 ? null : members.moved(newSlot, capacity), tenants, documents);
    }

    public long bytes() {
        return (members == null ? 0 : members.bytes()) + 128L * tenants.size();
    }

    void check(SlotSet live) {
        Map<String, Integer> counts = new HashMap<>();
        if (members != null) {
            members.check();
            for (int slot : live.toArray()) {
                counts.merge(of(slot), 1, Integer::sum);
            }
            counts.remove(ROOT);
        }
        Integrity.require(
                counts.values().stream().mapToLong(count -> count).sum() == documents
                        && tenants.values().mapToLong(Tenant::documents).sum() == documents,
                "the documents in namespaces are miscounted");
        counts.forEach((name, count) ->
                Integrity.require(tenant(name).documents == count, "the documents of a namespace are miscounted"));
    }

    /** Leaves out the tags of deleted documents, so that the name of a dropped namespace is not in the file. */
    void writeTo(Sink sink, SlotSet live, int capacity) {
        Map<String, Tenant> saved = tenants.sorted();
        saved.remove(ROOT);
        sink.putInt(saved.size());
        saved.forEach((name, tenant) -> {
            sink.putString(name);
            sink.putInt(tenant.documents);
            sink.putInt(tenant.quota);
            tenant.ids.writeTo(sink);
        });
        if (members != null && documents > 0) {
            members.moved(slot -> live.contains(slot) ? slot : Slots.NONE, capacity)
                    .writeTo(sink);
        }
    }

    static Namespaces readFrom(Source source, SlotSet live, int capacity) {
        SharedMap<Tenant> tenants = SharedMap.empty();
        int documents = 0;
        for (int left = source.getInt(); left > 0; left--) {
            String name = source.getString();
            var tenant = new Tenant(
                    source.getInt("the size of a namespace", 0, live.size() - documents),
                    source.getInt("a quota", NO_QUOTA, Integer.MAX_VALUE),
                    IdCounters.readFrom(source),
                    null);
            Integrity.require(!name.isEmpty() && tenants.get(name) == null, "a namespace is there twice");
            tenants = tenants.with(name, tenant);
            documents += tenant.documents;
        }
        return new Namespaces(documents == 0 ? null : AttributeStore.readFrom(source, capacity), tenants, documents);
    }
}
