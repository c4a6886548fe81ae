package io.winnow.internal.write;

import io.winnow.Attributes;
import io.winnow.Filter;
import io.winnow.Limits;
import io.winnow.internal.attributes.AttributeStore;
import io.winnow.internal.collections.IntList;
import io.winnow.internal.slots.SlotSet;
import io.winnow.internal.state.IdCounters;
import io.winnow.internal.state.Namespaces;
import io.winnow.internal.state.Namespaces.Tenant;
import io.winnow.internal.state.Snapshot;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Applies a batch to its namespace's members, count and quota, and holds it to that namespace's limits. */
final class NamespaceEditor {
    private final Snapshot base;
    private final Namespaces namespaces;
    private final String name;
    private final Tenant before;
    private final Attributes tag;
    private final AttributeStore.@Nullable Editor members;
    private final boolean enforcesLimits;
    private int growth;
    private int quota;
    private boolean isDropped;

    /** Takes a state as the batch's namespace sees it. */
    NamespaceEditor(Snapshot base, boolean enforcesLimits) {
        this.enforcesLimits = enforcesLimits;
        this.base = base;
        this.namespaces = base.namespaces();
        this.name = base.namespace();
        this.before = namespaces.tenant(name);
        this.tag = name.isEmpty() ? Attributes.none() : Namespaces.tagOf(name);
        AttributeStore existing = namespaces.members();
        this.members = name.isEmpty()
                ? null
                : (existing == null ? AttributeStore.empty(base.generation().capacity()) : existing).edit();
        this.quota = before.quota();
    }

    void put(int slot) {
        if (members != null) {
            members.add(slot, tag);
            growth++;
        }
    }

    void remove() {
        growth -= members == null ? 0 : 1;
    }

    void setQuota(int newQuota) {
        quota = newQuota;
    }

    /** Forgets the namespace, and returns the slots that the caller must remove. */
    IntList drop() {
        isDropped = true;
        return base.select(Filter.all());
    }

    /** Returns whether the limit on attribute names is this editor's to enforce, for one namespace of several. */
    boolean sharesAttributes() {
        return members != null || namespaces.documents() > 0;
    }

    Namespaces finish(IdCounters counters, AttributeStore attributes, SlotSet live, IntList written) {
        if (members == null && namespaces.tenants().size() == 0) {
            return namespaces;
        }
        int documents = before.documents() + growth;
        Set<String> names = enforcesLimits && sharesAttributes() && attributes.names() > Limits.MAX_ATTRIBUTE_NAMES
                ? requireFewNames(attributes, live, written)
                : null;
        var tenant = new Tenant(documents, quota, name.isEmpty() ? IdCounters.NONE : counters, names);
        return new Namespaces(
                members == null ? namespaces.members() : members.finish(),
                namespaces.tenants().with(name, isDropped || tenant.equals(Tenant.NEW) ? null : tenant),
                namespaces.documents() + growth);
    }

    /** Refuses a batch that has made a namespace grow, and left it past its quota. */
    static void requireWithinQuota(String name, Snapshot before, Snapshot after) {
        Tenant tenant = after.namespaces().tenant(name);
        int had = before.namespaces().tenant(name).documents();
        if (tenant.quota() != Namespaces.NO_QUOTA && tenant.documents() > Math.max(had, tenant.quota())) {
            throw new IllegalArgumentException("the namespace '" + name + "' has a quota of " + tenant.quota()
                    + " documents, and would hold " + tenant.documents());
        }
    }

    /**
     * Refuses too many attribute names, and returns a superset of the namespace's. It reads all the documents only if
     * that is over the limit.
     */
    private Set<String> requireFewNames(AttributeStore attributes, SlotSet live, IntList written) {
        Set<String> known = before.names() == null ? base.attributeNames() : before.names();
        Set<String> names = namesOf(written, attributes, live);
        if (known.containsAll(names)) {
            return known;
        }
        names.addAll(known);
        if (names.size() > Limits.MAX_ATTRIBUTE_NAMES) {
            names = namesOf(written, attributes, live);
            names.addAll(namesOf(base.select(Filter.all()), attributes, live));
        }
        if (names.size() > Limits.MAX_ATTRIBUTE_NAMES) {
            throw new IllegalArgumentException(
                    "a namespace may have " + Limits.MAX_ATTRIBUTE_NAMES + " distinct attribute names");
        }
        return names;
    }

    private static Set<String> namesOf(IntList slots, AttributeStore attributes, SlotSet live) {
        Set<String> names = new HashSet<>();
        for (int i = 0; i < slots.size(); i++) {
            if (live.contains(slots.get(i))) {
                names.addAll(attributes.get(slots.get(i)).asMap().keySet());
            }
        }
        return names;
    }
}
