package io.winnow.internal.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.winnow.Document;
import io.winnow.Filter;
import io.winnow.IndexSettings;
import io.winnow.LeanVecProjection;
import io.winnow.Limits;
import io.winnow.Stats;
import io.winnow.Workers;
import io.winnow.internal.attributes.AttributeStore;
import io.winnow.internal.cells.Extents;
import io.winnow.internal.cells.Partition;
import io.winnow.internal.cells.Points;
import io.winnow.internal.collections.IntList;
import io.winnow.internal.filter.Matcher;
import io.winnow.internal.filter.Matchers;
import io.winnow.internal.filter.Slots;
import io.winnow.internal.filter.TextPattern;
import io.winnow.internal.graph.Graph;
import io.winnow.internal.memory.Allocator;
import io.winnow.internal.memory.ColdHeap;
import io.winnow.internal.memory.Region;
import io.winnow.internal.memory.Rows;
import io.winnow.internal.plan.Calibration;
import io.winnow.internal.plan.Layout;
import io.winnow.internal.plan.Population;
import io.winnow.internal.slots.SlotSet;
import io.winnow.internal.slots.SlotTable;
import io.winnow.internal.storage.VectorStores;
import io.winnow.internal.text.TextIndex;
import io.winnow.internal.text.TextMatcher;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One state of an index. Immutable: a write makes a new one and publishes it, which is why readers see all of the write
 * or none of it. Whoever holds one holds its generation too, and must release it.
 *
 * @param occupied the slots that are live or deleted
 * @param samples the queries that the user gave for calibration
 */
public record Snapshot(
        Generation generation,
        Population population,
        SlotTable idTable,
        SlotTable keyTable,
        AttributeStore attributes,
        int occupied,
        History history,
        List<float[]> samples,
        OptionalParts optionalParts)
        implements Slots, AutoCloseable {

    /** Stands for the main vectors among the names of fields, none of which is empty. */
    public static final String MAIN_FIELD = "";

    public static Snapshot empty(IndexSettings settings, @Nullable LeanVecProjection projection, Allocator allocator) {
        return allocator.inNewRegion(region -> emptyIn(region, settings, projection));
    }

    /** Returns the state of a new named vector field, in a region that it does not own. */
    public static Snapshot emptyField(Region region, IndexSettings settings) {
        return emptyIn(region, settings, null);
    }

    private static Snapshot emptyIn(Region arena, IndexSettings settings, @Nullable LeanVecProjection projection) {
        Points none = Points.none(settings.dimension());
        var layout = new Layout(
                settings,
                VectorStores.empty(settings, projection, arena),
                Partition.cluster(none, arena, Workers.threads(1)).partition(),
                Extents.of(new int[0], 0),
                Graph.empty(settings.degree(), 0, 1, arena),
                Rows.allocate(arena, Long.BYTES, 0));
        return new Snapshot(
                new Generation(arena, layout, new DocumentStore(arena, 0), false),
                new Population(SlotSet.empty(0), SlotSet.empty(0), Calibration.NONE),
                SlotTable.empty(0),
                SlotTable.empty(0),
                AttributeStore.empty(0),
                0,
                History.NONE,
                List.of(),
                OptionalParts.NONE);
    }

    /** Returns this state with one more hold on its generation, which the caller must hold already. */
    public Snapshot retain() {
        if (!generation.tryRetain()) {
            throw new IllegalStateException("the index is closed");
        }
        return this;
    }

    /** Releases one hold on the generation. */
    @Override
    public void close() {
        generation.release();
    }

    /** Returns a state of the same generation, to which the caller's hold passes. */
    public Snapshot with(Population newPopulation, History newHistory, List<float[]> newSamples) {
        return new Snapshot(
                generation,
                newPopulation,
                idTable,
                keyTable,
                attributes,
                occupied,
                newHistory,
                newSamples,
                optionalParts);
    }

    /** Returns a state of the same generation, to which the caller's hold passes. */
    public Snapshot with(OptionalParts newParts) {
        return new Snapshot(
                generation, population, idTable, keyTable, attributes, occupied, history, samples, newParts);
    }

    /** Returns an equal state, to which the caller's hold passes. An action runs when earlier states have no readers. */
    public Snapshot afterReaders(Runnable action) {
        var next = new Snapshot(
                generation.handOver(action),
                population,
                idTable,
                keyTable,
                attributes,
                occupied,
                history,
                samples,
                optionalParts);
        close();
        return next;
    }

    /** Returns this state under the empty name, and then those of the named vector fields in their order. */
    public Map<String, Snapshot> fields() {
        Map<String, Snapshot> fields = new TreeMap<>();
        fields.put(MAIN_FIELD, this);
        optionalParts.vectors().fields().forEach((name, field) -> fields.put(name, field.state()));
        return fields;
    }

    public TextIndex text() {
        return optionalParts.text();
    }

    public NamedVectors namedVectors() {
        return optionalParts.vectors();
    }

    public Namespaces namespaces() {
        return optionalParts.namespaces();
    }

    /** Returns the namespace that is read and written through this state. */
    public String namespace() {
        return optionalParts.namespace();
    }

    /** Returns this state as a namespace sees it, to which the caller's hold passes. Only its slots are found or match. */
    public Snapshot in(String namespace) {
        return namespace.equals(namespace()) ? this : with(optionalParts.in(namespace));
    }

    /** A slot that is not live here is being written, and so is in this state's namespace. */
    private String namespaceOf(int slot) {
        return optionalParts.namespaces().documents() == 0 && namespace().isEmpty()
                ? Namespaces.ROOT
                : live().contains(slot) ? optionalParts.namespaces().of(slot) : namespace();
    }

    /** Returns what is added to the hashes of a slot's id and key. */
    public long saltOf(int slot) {
        return Namespaces.salt(namespaceOf(slot));
    }

    @Override
    public Matcher visible() {
        return optionalParts.namespaces().matcher(namespace(), this);
    }

    @Override
    public int size() {
        return namespace().isEmpty()
                ? live().size() - optionalParts.namespaces().documents()
                : optionalParts.namespaces().tenant(namespace()).documents();
    }

    /** Returns where the namespace's new ids come from. */
    public IdCounters idCounters() {
        return namespace().isEmpty()
                ? history.ids().recovered(() -> Arrays.stream(live().toArray()).mapToLong(this::idOf))
                : optionalParts.namespaces().tenant(namespace()).ids();
    }

    /**
     * Returns the attribute names of the namespace. For a small one it reads the documents, and for a large one it
     * tests each column.
     */
    public SortedSet<String> attributeNames() {
        if (size() == live().size()) {
            return attributes.names(live());
        }
        int[] slots = select(Filter.all()).toArray();
        if (slots.length < live().size() / 16) {
            return Arrays.stream(slots)
                    .mapToObj(attributes::get)
                    .flatMap(values -> values.asMap().keySet().stream())
                    .collect(Collectors.toCollection(TreeSet::new));
        }
        SlotSet.Editor own = SlotSet.empty(generation.capacity()).edit();
        Arrays.stream(slots).forEach(slot -> own.set(slot, true));
        return attributes.names(own.finish());
    }

    public Allocator allocator() {
        return generation.region.allocator();
    }

    public Layout layout() {
        return generation.layout;
    }

    public IndexSettings settings() {
        return layout().settings();
    }

    /** Returns the slots of all documents. The population has those with a vector. */
    @Override
    public SlotSet live() {
        return optionalParts.documentsOr(population.live());
    }

    @Override
    public Matcher withText(String field, TextPattern pattern) {
        return new TextMatcher(optionalParts.text(), namespace(), field, pattern, live());
    }

    @Override
    public Matcher withVector(@Nullable String name) {
        double documents = Math.max(1, live().size());
        if (name == null) {
            return new VectorMatcher(
                    population.live()::contains, population.live().size() / documents);
        }
        VectorField field = optionalParts.vectors().require(name);
        return new VectorMatcher(
                slot -> field.slotOf(slot) != NONE, field.state().live().size() / documents);
    }

    /** Returns whether this state, or that of a named vector field, passes a test. */
    public boolean anyField(Predicate<Snapshot> test) {
        return test.test(this) || optionalParts.vectors().states().stream().anyMatch(test);
    }

    /** Returns how many vectors wait for their links, in all fields. */
    public int unlinked() {
        int waiting = population.unlinked().size();
        for (Snapshot field : optionalParts.vectors().states()) {
            waiting += field.unlinked();
        }
        return waiting;
    }

    @Override
    public Rows ids() {
        return layout().ids();
    }

    @Override
    public int slotOf(long id) {
        return slotOf(id, idTable);
    }

    public int slotOf(long id, SlotTable table) {
        return table.find(
                id + Namespaces.salt(namespace()),
                slot -> idOf(slot) == id && namespaceOf(slot).equals(namespace()));
    }

    @Override
    public int slotOf(String key) {
        return couldBeKey(key) ? slotOf(key.getBytes(UTF_8), keyTable) : NONE;
    }

    /** Half a surrogate pair is in no key, but would be encoded as a question mark and so name another. */
    public static boolean couldBeKey(String text) {
        boolean hasSurrogate = false;
        for (int i = 0; i < text.length(); i++) {
            hasSurrogate |= Character.isSurrogate(text.charAt(i));
        }
        return text.length() <= Limits.MAX_TEXT_LENGTH
                && (!hasSurrogate || UTF_8.newEncoder().canEncode(text));
    }

    public int slotOf(byte[] key, SlotTable table) {
        return table.find(
                hash(key) + Namespaces.salt(namespace()),
                slot -> Arrays.equals(generation.documents.key(slot), key)
                        && namespaceOf(slot).equals(namespace()));
    }

    /** FNV-1a. It is part of the file format, and unlike Java's own hash has no easy collisions. */
    public static long hash(byte[] key) {
        long hash = 0xCBF2_9CE4_8422_2325L;
        for (byte value : key) {
            hash = (hash ^ (value & 0xFF)) * 0x100_0000_01B3L;
        }
        return hash;
    }

    @Override
    @Nullable
    public String keyOf(int slot) {
        byte[] key = generation.documents.key(slot);
        return key == null ? null : new String(key, UTF_8);
    }

    public Document document(int slot) {
        Document document =
                Document.of(idOf(slot)).withAttributes(attributes.get(slot)).withVersion(attributes.version(slot));
        float[] vector = vector(slot);
        document = withStored(vector == null ? document : document.withVector(vector), slot);
        document = optionalParts.vectors().addTo(document, slot, _ -> true);
        String key = keyOf(slot);
        return key == null ? document : document.withKey(key);
    }

    /** Returns a slot's main vector, or null if it has none. */
    public float @Nullable [] vector(int slot) {
        if (!population.live().contains(slot)) {
            return null;
        }
        float[] vector = new float[settings().dimension()];
        layout().store().read(slot, vector);
        return vector;
    }

    /** Returns a document with a slot's payload and texts. */
    public Document withStored(Document document, int slot) {
        return optionalParts.withStored(document, slot, generation.documents.payload(slot));
    }

    public Matchers matchers() {
        return new Matchers(attributes, this);
    }

    /** Returns the live slots that pass a filter, in any order. */
    public IntList select(Filter filter) {
        return matchers().bind(filter).select(live());
    }

    public Stats stats() {
        Layout layout = layout();
        Stats.Memory named = optionalParts.vectors().memory();
        int linking = generation.linker.progress()
                + optionalParts.vectors().states().stream()
                        .mapToInt(field -> field.generation.linker.progress())
                        .sum();
        return new Stats(
                live().size(),
                occupied - live().size(),
                Math.max(0, unlinked() - linking),
                generation.capacity(),
                layout.partition().outlierCell(),
                new Stats.Memory(
                        layout.store().bytes() + named.vectors(),
                        layout.graph().bytes() + named.graph(),
                        layout.partition().bytes() + layout.extents().bytes() + named.cells(),
                        ids().bytes() + idTable.bytes() + (long) Long.BYTES * live().blocks() + named.ids(),
                        attributes.bytes()
                                + optionalParts.text().bytes()
                                + optionalParts.namespaces().bytes(),
                        generation.documents.bytes() + keyTable.bytes()),
                pinnedBytes(),
                mappedBytes(),
                deadBytes());
    }

    /** Returns the memory of the index's other generations. */
    public long pinnedBytes() {
        return Math.max(0, allocator().bytes() - generation.region.bytes());
    }

    public long mappedBytes() {
        return generation.region.mappedBytes()
                + generation.region.heaps().stream()
                        .mapToLong(ColdHeap::fileBytes)
                        .sum();
    }

    /** Rows of deleted slots are counted by their share of the slots, which is exact if every document has a vector. */
    private long deadBytes() {
        double liveShare = occupied == 0 ? 1 : (double) live().size() / occupied;
        long dead = history.deadBytes();
        for (ColdHeap heap : generation.region.heaps()) {
            dead += heap.chunkBytes() - Math.round(heap.recordBytes() * (heap.isVariable() ? 1 : liveShare));
        }
        return Math.clamp(dead, 0, mappedBytes());
    }
}
