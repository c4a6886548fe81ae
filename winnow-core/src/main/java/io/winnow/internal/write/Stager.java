package io.winnow.internal.write;

import io.winnow.Filter;
import io.winnow.Limits;
import io.winnow.internal.attributes.AttributeStore;
import io.winnow.internal.cells.Points;
import io.winnow.internal.collections.IntList;
import io.winnow.internal.filter.Matcher;
import io.winnow.internal.filter.Slots;
import io.winnow.internal.memory.Rows;
import io.winnow.internal.plan.Layout;
import io.winnow.internal.plan.Population;
import io.winnow.internal.slots.SlotSet;
import io.winnow.internal.slots.SlotTable;
import io.winnow.internal.state.Generation;
import io.winnow.internal.state.IdCounters;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.storage.VectorStore;
import io.winnow.internal.threads.Parallel;
import io.winnow.internal.upkeep.Relayout;
import io.winnow.internal.upkeep.RelayoutPlan;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.LongPredicate;

/**
 * Works out the state after a batch, without publishing it. New vectors go to fresh slots that no published state
 * knows of, and the {@link Staging} can give those back. Vectors and payloads are written once nothing can refuse them.
 */
public final class Stager {
    /** So much of a batch is read in any order. It may wait in files, and then this should fit the page cache. */
    private static final int SORTED_BYTES = 512 << 20;

    /** A state that the caller holds, and how many writes took effect. */
    public record Staged(Snapshot snapshot, int applied) {}

    private final Snapshot base;
    private final Generation generation;
    private final Changes changes;
    private final Filter scope;
    private final Matcher scopeOfBase;
    private final SlotSet.Editor live;
    private final SlotSet.Editor unlinked;
    private final SlotTable.Editor ids;
    private final SlotTable.Editor keys;
    private final AttributeStore.Editor attributes;
    private final OptionalPartsEditor optionalParts;

    /** The slots that were given attributes, which must pass the scope. */
    private final IntList written = new IntList();

    /** The numbers in the batch of the puts that have a payload, and their slots in the same order. */
    private final IntList payloadWrites = new IntList();

    private final IntList payloadSlots = new IntList();

    private final Staging staging;
    private IdCounters counters;
    private long freedBytes;
    private long turnover;
    private boolean amends;

    private Stager(Snapshot base, Changes changes, Filter scope, Staging staging) {
        this.staging = staging;
        this.base = base;
        this.generation = base.generation();
        this.changes = changes;
        this.scope = scope;
        this.scopeOfBase = base.matchers().bind(scope);
        this.optionalParts = new OptionalPartsEditor(base, changes, staging);
        this.live = base.population().live().edit();
        this.unlinked = base.population().unlinked().edit();
        this.ids = base.idTable().edit(slot -> base.idOf(slot) + base.saltOf(slot));
        this.keys = base.keyTable().edit(slot -> generation.keyHash(slot) + base.saltOf(slot));
        this.attributes = base.attributes().edit();
        this.counters = changes.version() < 2 ? base.history().ids() : base.idCounters();
    }

    public static Staged stage(Snapshot before, Changes changes, Filter scope, Staging staging) {
        staging.begin(before.generation());
        return changes.rules().isEmpty()
                ? stagePlain(before, changes, scope, staging, staging.enforcesLimits())
                : ConditionalStager.stage(
                        before, changes, scope, (state, part) -> stagePlain(state, part, scope, staging, false));
    }

    /** Stages writes that have no rules. A quota is for the outcome of a whole batch, and not for its parts. */
    private static Staged stagePlain(
            Snapshot before, Changes changes, Filter scope, Staging staging, boolean checksQuota) {
        Relayout.Moved room = makeRoom(before, changes, staging);
        try {
            var stager = new Stager(room.snapshot().in(changes.namespace()), changes, scope, staging);
            Staged staged = stager.apply(room.slots());
            if (checksQuota) {
                NamespaceEditor.requireWithinQuota(changes.namespace(), before, staged.snapshot());
            }
            staged = new Staged(stager.optionalParts.finishVectors(staged.snapshot()), staged.applied());
            // A scope may ask for a named vector.
            stager.requireInScope(staged.snapshot().in(changes.namespace()));
            if (!staging.restores()) {
                stager.optionalParts.writeVectors();
                stager.writeVectors(room.slots());
            }
            stager.writePayloads(staged.snapshot().live());
            return staged;
        } catch (Throwable failure) {
            room.snapshot().close();
            throw failure;
        }
    }

    private static Relayout.Moved makeRoom(Snapshot before, Changes changes, Staging staging) {
        Layout layout = before.layout();
        int puts = changes.puts();
        if (puts == 0) {
            return new Relayout.Moved(before.retain(), new int[0]);
        }
        if (staging.restores()) {
            int[] slots = staging.restore(Snapshot.MAIN_FIELD, puts, changes.vectors());
            staging.took(layout.extents(), slots, changes.vectors());
            return new Relayout.Moved(before.retain(), slots);
        }
        var vectors = new Points(changes.vectors(), before.settings().dimension(), changes::readVector);
        if (puts <= before.generation().capacity() - before.occupied()) {
            Points points = Relayout.pointsOf(vectors, before.settings().metric());
            int[] cells = Arrays.copyOf(layout.partition().assign(points, staging.workers()), puts);
            Arrays.fill(cells, vectors.count(), puts, layout.extents().withoutVector());
            int[] slots = layout.extents().allocate(cells);
            if (slots != null) {
                staging.took(layout.extents(), slots, vectors.count());
                return new Relayout.Moved(before.retain(), slots);
            }
        }
        if (!staging.mayMove()) {
            throw new NoRoom();
        }
        return Relayout.run(
                before, vectors, puts - vectors.count(), RelayoutPlan.routine(before, puts), staging.workers());
    }

    private void writeVectors(int[] slots) {
        VectorStore store = generation.layout.store();
        Staging.Origin origin = staging.copied();
        int[] puts = inSlotOrder(slots);
        Parallel.forEach(staging.workers(), puts.length, 256, () -> {
            if (origin != null) {
                return i -> store.copyFrom(origin.generation().layout.store(), origin.slots()[puts[i]], slots[puts[i]]);
            }
            float[] vector = new float[base.settings().dimension()];
            return i -> {
                changes.readVector(puts[i], vector);
                store.write(slots[puts[i]], vector);
            };
        });
    }

    /** Orders the puts of each stretch of the batch by slot, so that neighbours' cold rows come to share pages. */
    private int[] inSlotOrder(int[] slots) {
        long[] puts = new long[changes.vectors()];
        Arrays.setAll(puts, put -> (long) slots[put] << Integer.SIZE | put);
        int stretch = SORTED_BYTES / Float.BYTES / base.settings().dimension();
        for (int from = 0; from < puts.length; from += stretch) {
            Arrays.sort(puts, from, Math.min(puts.length, from + stretch));
        }
        return Arrays.stream(puts).mapToInt(put -> (int) put).toArray();
    }

    private void writePayloads(SlotSet finalLive) {
        for (int i = 0; i < payloadSlots.size(); i++) {
            int slot = payloadSlots.get(i);
            // A later write of the batch may have replaced it already.
            if (finalLive.contains(slot)) {
                generation.documents.writePayload(
                        slot, changes.get(payloadWrites.get(i)).payload());
            }
        }
    }

    /** Takes a put's number in the batch, and its place among the slots. */
    private void writeDocument(Change change, int index, int place, int slot) {
        if (staging.restores()) {
            return;
        }
        Staging.Origin origin = staging.copied();
        if (origin != null) {
            generation.documents.copyFrom(origin.generation().documents, origin.slots()[place], slot);
            return;
        }
        generation.documents.write(slot, change.key(), new byte[0]);
        if (change.payload().length > 0) {
            payloadWrites.add(index);
            payloadSlots.add(slot);
        }
    }

    private Staged apply(int[] slots) {
        int applied = 0;
        for (int i = 0, put = 0, bare = changes.vectors(); i < changes.size(); i++) {
            Change change = changes.get(i);
            if (change.operation() == Change.Operation.PUT) {
                int place = change.hasVector() ? put++ : bare++;
                writeDocument(change, i, place, slots[place]);
                put(change, slots[place]);
                optionalParts.setVectors(slots[place], i);
                applied++;
            } else if (change.operation() == Change.Operation.DEFINE) {
                applied += optionalParts.define(change, this::remove);
            } else if (change.operation() != Change.Operation.NONE
                    && change.operation() != Change.Operation.NAMESPACE) {
                applied += amend(change, i) ? 1 : 0;
            }
        }
        SlotSet vectors = live.finish();
        AttributeStore columns = !staging.enforcesLimits()
                ? attributes.finish()
                : optionalParts.sharesAttributes()
                        ? attributes.finishShared()
                        : attributes.finishWithinLimits(optionalParts.documents(vectors));
        var staged = new Snapshot(
                generation,
                new Population(vectors, unlinked.finish(), base.population().calibration()),
                ids.table(),
                keys.table(),
                columns,
                generation.layout.extents().used(),
                base.history().after(turnover, freedBytes, amends).withIds(optionalParts.countersOfRoot(counters)),
                base.samples(),
                optionalParts.finish(vectors, counters, columns, written));
        if (staged.live().size() > Limits.MAX_VECTORS) {
            throw new IllegalArgumentException("an index may hold " + Limits.MAX_VECTORS + " vectors");
        }
        return new Staged(staged, applied);
    }

    private void put(Change change, int slot) {
        byte[] key = change.key();
        int sameKey = key == null ? Slots.NONE : base.slotOf(key, keys.table());
        long id = change.hasId() || sameKey == Slots.NONE ? countId(change) : base.idOf(sameKey);
        replace(sameKey, change);
        replace(base.slotOf(id, ids.table()), change);

        base.ids().memory().set(Rows.LONG, base.ids().offset(slot), id);
        ids.add(slot);
        if (key != null) {
            keys.add(slot);
        }
        attributes.add(slot, change.attributes());
        optionalParts.put(slot, change);
        live.set(slot, change.hasVector());
        unlinked.set(slot, change.hasVector());
        written.add(slot);
        turnover++;
    }

    /** Returns the id that a put gives, or else a new one. */
    private long countId(Change change) {
        LongPredicate isTaken = id -> base.slotOf(id, ids.table()) != Slots.NONE;
        long id = change.id();
        if (changes.version() < 2) {
            id = change.hasId() ? id : counters.nextInFirstFormat(Objects.requireNonNull(change.key()), isTaken);
            counters = counters.givenInFirstFormat(id);
        } else if (change.hasId()) {
            counters = counters.given(id);
        } else {
            id = counters.nextAutomatic(isTaken);
            counters = counters.handedOut(id);
        }
        return id;
    }

    private void replace(int slot, Change change) {
        if (slot != Slots.NONE) {
            if (!isInScope(slot)) {
                throw new IllegalArgumentException(change.name() + " is in use outside the scope " + scope);
            }
            remove(slot);
        }
    }

    /** Applies a delete or a change of attributes or vectors, and returns whether its document was there. */
    private boolean amend(Change change, int index) {
        byte[] key = change.key();
        int slot = key == null ? base.slotOf(change.id(), ids.table()) : base.slotOf(key, keys.table());
        if (slot == Slots.NONE || !isInScope(slot)) {
            changes.cancel(index);
            return false;
        }
        if (change.operation() == Change.Operation.DELETE) {
            remove(slot);
            turnover++;
        } else if (change.operation() == Change.Operation.SET_VECTORS) {
            optionalParts.setVectors(slot, index);
            attributes.raiseVersion(slot, !base.live().contains(slot));
            written.add(slot);
        } else {
            attributes.replace(slot, change.attributes(), !base.live().contains(slot));
            written.add(slot);
            amends = true;
        }
        return true;
    }

    private void remove(int slot) {
        attributes.remove(slot, !base.live().contains(slot));
        ids.remove(slot);
        if (generation.documents.hasKey(slot)) {
            keys.remove(slot);
        }
        optionalParts.remove(slot);
        live.set(slot, false);
        unlinked.set(slot, false);
        freedBytes += generation.documents.sizeOf(slot);
    }

    /** What this batch put is in scope, or the batch will be refused. */
    private boolean isInScope(int slot) {
        return !base.live().contains(slot) || scopeOfBase.matches(slot);
    }

    private void requireInScope(Snapshot staged) {
        Matcher matcher = staged.matchers().bind(scope);
        for (int i = 0; i < written.size(); i++) {
            int slot = written.get(i);
            if (staged.live().contains(slot) && !matcher.matches(slot)) {
                String key = staged.keyOf(slot);
                throw new IllegalArgumentException((key == null ? "id " + staged.idOf(slot) : "key '" + key + "'")
                        + " with " + staged.attributes().get(slot) + " is outside the scope " + scope);
            }
        }
    }
}
