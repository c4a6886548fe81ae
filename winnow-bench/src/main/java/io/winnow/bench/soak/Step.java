package io.winnow.bench.soak;

import io.winnow.Attributes;
import io.winnow.Batch;
import io.winnow.Document;
import io.winnow.Filter;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One batch of writes, drawn from a seed. Making it applies it to the model. */
final class Step {
    /** The document in which each batch leaves its number. No filter of the soak passes it. */
    static final long CLOCK = -1;

    private static final int MAX_PUTS = 512;
    private static final double STEADY_SHARE_OF_IDS = 0.8;

    private final @Nullable Entry[] entries;
    private final SplittableRandom random;
    private final List<Consumer<Batch>> writes = new ArrayList<>();
    private int serial;
    private int effects;

    Step(long seed, int number, @Nullable Entry[] entries) {
        this.entries = entries;
        this.random = new SplittableRandom(seed + number).split();
        this.serial = (int) ((number == 0 ? 0 : entries.length + (long) number * MAX_PUTS) % (1 << 30));
        if (number == 0) {
            load();
        } else if (random.nextInt(400) == 0) {
            random.ints(Math.min(MAX_PUTS, entries.length), 0, entries.length).forEach(this::put);
        } else {
            random.ints(1 + random.nextInt(24), 0, entries.length).forEach(this::write);
        }
        // Anywhere in the batch, so that a batch which is applied in part disagrees with its clock.
        Document clock = Document.of(CLOCK).withAttributes(Attributes.of("step", number));
        writes.add(random.nextInt(writes.size() + 1), batch -> batch.put(clock));
        effects++;
    }

    void addTo(Batch batch) {
        writes.forEach(write -> write.accept(batch));
    }

    /** Returns what the commit must return. */
    int effects() {
        return effects;
    }

    private void load() {
        for (int id = 0; id < entries.length; id++) {
            if (random.nextDouble() < STEADY_SHARE_OF_IDS) {
                put(id);
            }
        }
    }

    private void write(int id) {
        int bucket = random.nextInt(Entry.BUCKETS);
        Attributes patch = Attributes.of("bucket", bucket);
        int kind = random.nextInt(100);
        if (kind < 58) {
            put(id);
        } else if (kind < 63) {
            Entry entry = fresh(id);
            writes.add(batch -> batch.putIfAbsent(entry.document()));
            if (entries[id] == null) {
                set(id, entry);
            }
        } else if (kind < 73) {
            writes.add(id % 2 == 0 ? batch -> batch.delete(id) : batch -> batch.delete("key " + id));
            change(id, _ -> true, _ -> null);
        } else if (kind < 85) {
            writes.add(batch -> batch.patch(id, patch));
            change(id, _ -> true, entry -> entry.withBucket(bucket));
        } else if (kind < 90) {
            int below = random.nextInt(Entry.BUCKETS);
            writes.add(batch -> batch.patchIf(id, Filter.lt("bucket", below), patch));
            change(id, entry -> entry.bucket() < below, entry -> entry.withBucket(bucket));
        } else if (kind < 99) {
            int image = serial++;
            writes.add(batch -> batch.setVector(id, Entry.IMAGE, Entry.imageVector(image)));
            change(id, _ -> true, entry -> entry.withImage(image));
        } else {
            writeByFilter(bucket, patch);
        }
    }

    private void writeByFilter(int newBucket, Attributes patch) {
        int bucket = random.nextInt(Entry.BUCKETS);
        int shade = random.nextInt(Entry.SHADES);
        Filter filter = Filter.eq("bucket", bucket).and(Filter.eq("shade", "shade " + shade));
        boolean deletes = random.nextBoolean();
        writes.add(deletes ? batch -> batch.delete(filter) : batch -> batch.patch(filter, patch));
        Predicate<Entry> passes = entry -> entry.bucket() == bucket && entry.shade() == shade;
        Edit edit = entry -> deletes ? null : entry.withBucket(newBucket);
        for (int id = 0; id < entries.length; id++) {
            change(id, passes, edit);
        }
    }

    private Entry fresh(int id) {
        int number = serial++;
        return new Entry(id, number, random.nextInt(Entry.BUCKETS), random.nextInt(4) == 0 ? number : Entry.NO_IMAGE);
    }

    private void put(int id) {
        Entry entry = fresh(id);
        writes.add(batch -> batch.put(entry.document()));
        set(id, entry);
    }

    private interface Edit {
        @Nullable
        Entry apply(Entry entry);
    }

    private void change(int id, Predicate<Entry> condition, Edit edit) {
        Entry entry = entries[id];
        if (entry != null && condition.test(entry)) {
            set(id, edit.apply(entry));
        }
    }

    private void set(int id, @Nullable Entry entry) {
        entries[id] = entry;
        effects++;
    }
}
