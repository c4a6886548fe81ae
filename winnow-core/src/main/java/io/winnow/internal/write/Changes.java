package io.winnow.internal.write;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.winnow.Attributes;
import io.winnow.CorruptIndexException;
import io.winnow.Filter;
import io.winnow.IndexSettings;
import io.winnow.Limits;
import io.winnow.internal.attributes.AttributeCodec;
import io.winnow.internal.collections.IntList;
import io.winnow.internal.collections.LongList;
import io.winnow.internal.filter.Expression;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.serial.Source;
import io.winnow.internal.state.Namespaces;
import io.winnow.internal.storage.Vectors;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** The writes of one batch, as the bytes that the log holds. A small batch is on the heap, and a large one in its space. */
public final class Changes implements AutoCloseable {
    private static final int MAX_HEAP_BYTES = 1 << 20;
    private static final int MAX_BYTES_AHEAD = 64 << 20;

    private final IndexSettings settings;
    private final Space space;

    /** The version of the format that the records are in. */
    private final int version;

    /** The components that a record holds of its vector: all, or in an {@link #outline} none. */
    private final int components;

    private final List<ByteBuffer> chunks = new ArrayList<>();

    /** Each record's chunk, in the high half, and its offset there. */
    private final LongList addresses = new LongList();

    /** The numbers of the records that hold a vector. */
    private final IntList vectors = new IntList();

    /** For each named field, the numbers of the records that hold a vector for it. */
    private final Map<String, IntList> named = new HashMap<>();

    private int puts;

    // What was given to add, for the memory budget.
    private boolean adds;
    private long attributeBytes;
    private long documentBytes;

    /** What the writes with these numbers depend on. They are decided, and so plain, before the batch is logged. */
    private final NavigableMap<Integer, Rule> rules = new TreeMap<>();

    private @Nullable Arena arena;
    private long reserved;

    private String namespace = Namespaces.ROOT;

    /** Where a batch keeps what does not go on the heap. */
    public interface Space {
        Space MEMORY = (size, _, arena) -> arena.allocate(size);

        /** Returns writable memory, for a batch that then has this many bytes in all. */
        MemorySegment allocate(int size, long reserved, Arena arena);
    }

    public Changes(IndexSettings settings, String namespace, Space space) {
        this(settings, Source.LATEST_VERSION, settings.dimension(), space);
        this.namespace = namespace;
    }

    private Changes(IndexSettings settings, int version, int components, Space space) {
        this.version = version;
        this.components = components;
        this.settings = settings;
        this.space = space;
    }

    /** Returns an empty batch for the same index and namespace. */
    Changes emptyLike() {
        return new Changes(settings, namespace, space);
    }

    /** Returns a copy, without the rules. */
    public Changes copy() {
        Changes copy = emptyLike();
        try {
            for (int i = 0; i < size(); i++) {
                copy.addFrom(this, i);
            }
            return copy;
        } catch (Throwable failure) {
            copy.close();
            throw failure;
        }
    }

    /** Reads a logged batch. */
    public static Changes readFrom(InputStream in, int version, IndexSettings settings, Space space) {
        return readInto(new Changes(settings, version, settings.dimension(), space), in);
    }

    /** Reads an {@link #outline}, which can be staged only with its {@link Staging.SavedRows}. */
    public static Changes readOutline(byte[] outline, IndexSettings settings) {
        return readInto(
                new Changes(settings, Source.LATEST_VERSION, 0, Space.MEMORY), new ByteArrayInputStream(outline));
    }

    private static Changes readInto(Changes changes, InputStream in) {
        try {
            for (byte[] head; (head = in.readNBytes(Integer.BYTES)).length > 0; ) {
                int length = ByteBuffer.wrap(head).order(LITTLE_ENDIAN).getInt();
                Integrity.require(
                        length > Change.VECTOR_OFFSET && length <= Limits.MAX_DOCUMENT_BYTES, "a logged write's size");
                byte[] body = in.readNBytes(length - Integer.BYTES);
                Integrity.require(body.length == length - Integer.BYTES, "a logged write is cut short");
                changes.append(length, chunk -> chunk.putInt(length).put(body));
                changes.validateLast();
            }
            return changes;
        } catch (IOException failure) {
            changes.close();
            throw new UncheckedIOException(failure);
        } catch (RuntimeException fault) {
            changes.close();
            throw fault instanceof UncheckedIOException
                    ? fault
                    : new CorruptIndexException("the index's log is damaged: " + fault);
        }
    }

    private void validateLast() {
        if (size() == 1 && get(0).operation() == Change.Operation.NAMESPACE) {
            namespace = new String(Objects.requireNonNull(get(0).key()), UTF_8);
        }
        if (get(size() - 1).hasVector() && components > 0) {
            float[] vector = new float[settings.dimension()];
            readVector(vectors() - 1, vector);
            Vectors.requireValid(vector, settings);
        }
    }

    public void add(Change change) {
        if (change.hasVector()) {
            Vectors.requireValid(change.vector(), settings);
        }
        int maxBytes = change.maxBytes();
        // A replay would take a longer record for damage.
        if (maxBytes > Limits.MAX_DOCUMENT_BYTES) {
            throw new IllegalArgumentException(
                    "the bytes of a document may be " + Limits.MAX_DOCUMENT_BYTES + " in all, not " + maxBytes);
        }
        nameNamespace();
        append(maxBytes, change::encode);
        adds |= !change.named().isEmpty()
                || change.operation() == Change.Operation.PUT
                || change.operation() == Change.Operation.SET_ATTRIBUTES;
        attributeBytes += change.attributes().asMap().isEmpty() ? 0 : AttributeCodec.maxBytes(change.attributes());
        documentBytes += (change.key() == null ? 0 : change.key().length) + (long) change.payload().length;
    }

    public void add(Change change, Rule rule) {
        add(change);
        rules.put(size() - 1, rule);
    }

    NavigableMap<Integer, Rule> rules() {
        return rules;
    }

    /** Appends a write of another batch, without its rule. */
    void addFrom(Changes other, int index) {
        ByteBuffer record = other.record(index);
        if (record.get(Change.OPERATION_OFFSET) != Change.Operation.NAMESPACE.code()) {
            nameNamespace();
            append(record.remaining(), chunk -> chunk.put(record));
        }
    }

    private void nameNamespace() {
        if (size() == 0 && !namespace.isEmpty()) {
            Change first = Change.of(Change.Operation.NAMESPACE, namespace, Attributes.none());
            append(first.maxBytes(), first::encode);
        }
    }

    public String namespace() {
        return namespace;
    }

    private void append(int maxBytes, Consumer<ByteBuffer> encoder) {
        if (size() == Limits.MAX_VECTORS) {
            throw new IllegalArgumentException("a batch may have " + Limits.MAX_VECTORS + " writes");
        }
        if (chunks.isEmpty() || chunks.getLast().remaining() < maxBytes) {
            chunks.add(allocate((int) Math.max(maxBytes, Math.min(reserved / 2, MAX_BYTES_AHEAD))));
            reserved += chunks.getLast().capacity();
        }
        ByteBuffer chunk = chunks.getLast();
        int start = chunk.position();
        encoder.accept(chunk);
        byte operation = chunk.get(start + Change.OPERATION_OFFSET);
        puts += operation == Change.Operation.PUT.code() ? 1 : 0;
        if (Change.hasVector(operation, chunk.get(start + Change.FLAGS_OFFSET))) {
            vectors.add(size());
        }
        addresses.add((long) (chunks.size() - 1) << 32 | start);
        if (Change.setsNamed(chunk, start)) {
            Change.skipVectors(
                    record(size() - 1),
                    components,
                    (field, _) ->
                            named.computeIfAbsent(field, _ -> new IntList()).add(size() - 1));
        }
    }

    @SuppressWarnings("MustBeClosedChecker") // close() closes it.
    private ByteBuffer allocate(int bytes) {
        if (reserved + bytes <= MAX_HEAP_BYTES) {
            return ByteBuffer.allocate(bytes).order(LITTLE_ENDIAN);
        }
        if (arena == null) {
            arena = Arena.ofShared();
        }
        return space.allocate(bytes, reserved + bytes, arena).asByteBuffer().order(LITTLE_ENDIAN);
    }

    public int size() {
        return addresses.size();
    }

    int version() {
        return version;
    }

    /** Returns whether it neither puts a document nor sets attributes. */
    public boolean onlyDeletes() {
        return !adds;
    }

    /** Returns no less than the bytes of its attributes. */
    public long attributeBytes() {
        return attributeBytes;
    }

    /** Returns the bytes of its keys, payloads and texts. */
    public long documentBytes() {
        return documentBytes;
    }

    public long reservedBytes() {
        return reserved;
    }

    /** Returns whether staging it through a scope would call a predicate of the caller's. */
    public boolean needsCallersThread(Filter scope) {
        return Expression.needsCallersThread(scope)
                || rules.values().stream().anyMatch(rule -> Expression.needsCallersThread(rule.filter()));
    }

    /** Returns how many of the writes are puts. */
    public int puts() {
        return puts;
    }

    /** Returns how many of the puts have a vector. */
    public int vectors() {
        return vectors.size();
    }

    /** Returns a write, without its vector. */
    public Change get(int index) {
        return Change.decode(record(index), version, components);
    }

    /** Reads a vector, by its number among the vectors. Any thread may. */
    public void readVector(int number, float[] vector) {
        record(vectors.get(number))
                .position(Change.VECTOR_OFFSET)
                .asFloatBuffer()
                .get(vector);
    }

    /** Returns the named fields that it has vectors for. */
    public Set<String> vectorFields() {
        return named.keySet();
    }

    /** Returns the numbers of the writes that have a vector for a named field, ascending. */
    public int[] writesOf(String field) {
        return named.containsKey(field) ? named.get(field).toArray() : new int[0];
    }

    /** Returns how many vectors it has, in all fields. */
    public int allVectors() {
        return vectors() + named.values().stream().mapToInt(IntList::size).sum();
    }

    /** Reads a named vector of a write. Any thread may. */
    float[] readVector(int index, String field) {
        Map<String, FloatBuffer> byField = new HashMap<>();
        Change.skipVectors(record(index), components, byField::put);
        FloatBuffer stored = Objects.requireNonNull(byField.get(field));
        float[] vector = new float[stored.remaining()];
        stored.get(vector);
        return vector;
    }

    /** Keeps a write that is not a put from taking effect in a replay. */
    public void cancel(int index) {
        record(index).put(Change.OPERATION_OFFSET, Change.Operation.NONE.code());
    }

    private ByteBuffer record(int index) {
        ByteBuffer chunk = chunks.get((int) (addresses.get(index) >> 32));
        int start = (int) addresses.get(index);
        return chunk.slice(start, chunk.getInt(start)).order(LITTLE_ENDIAN);
    }

    /** Returns its records without what the rows and the cold files hold, or null if that is more than this many bytes. */
    public byte @Nullable [] outline(long maxBytes) {
        var out = new ByteArrayOutputStream();
        for (int i = 0; i < size() && out.size() <= maxBytes; i++) {
            Map<String, float[]> fields = new HashMap<>();
            Change.skipVectors(record(i), components, (field, _) -> fields.put(field, new float[0]));
            Change outline = get(i).outline(fields);
            ByteBuffer record = ByteBuffer.allocate(outline.maxBytes()).order(LITTLE_ENDIAN);
            outline.encode(record);
            out.write(record.array(), 0, record.position());
        }
        return out.size() <= maxBytes ? out.toByteArray() : null;
    }

    /** Returns the checksum of its records, by which a follower knows the batch again. */
    public int checksum() {
        var crc = new CRC32C();
        chunks.forEach(chunk -> crc.update(chunk.duplicate().flip()));
        return (int) crc.getValue();
    }

    public List<MemorySegment> bytes() {
        return chunks.stream()
                .map(chunk -> MemorySegment.ofBuffer(chunk.duplicate().flip()))
                .toList();
    }

    /** Frees the writes, after which the batch is empty and can be filled again. */
    @Override
    public void close() {
        chunks.clear();
        addresses.clear();
        vectors.clear();
        named.clear();
        rules.clear();
        puts = 0;
        adds = false;
        attributeBytes = 0;
        documentBytes = 0;
        reserved = 0;
        if (arena != null) {
            arena.close();
            arena = null;
        }
    }
}
