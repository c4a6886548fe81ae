package io.winnow.valkey.index;

import io.winnow.valkey.server.CommandError;
import io.winnow.valkey.server.Key;
import io.winnow.valkey.server.KeySet;
import io.winnow.valkey.server.MemoryShare;
import io.winnow.valkey.server.Server;
import io.winnow.valkey.server.Setting;
import io.winnow.valkey.server.Shared;
import io.winnow.valkey.server.Wire;
import io.winnow.valkey.syntax.Schema;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The definitions of all indexes, and the follower of each. In a cluster a dropped definition stays as a tombstone, and
 * of two entries for one name the later version wins, so nodes agree whatever order they hear things in.
 */
public final class Catalog {
    private record Name(int db, String index) {}

    /** The words are empty if the index was dropped. */
    private record Definition(long version, List<String> words) {
        boolean beats(@Nullable Definition other) {
            return other == null
                    || version > other.version
                    || (version == other.version && words.toString().compareTo(other.words.toString()) > 0);
        }
    }

    private final boolean isCluster;
    private final MemoryShare memory = new MemoryShare();
    private final SortedMap<Name, Definition> definitions =
            new TreeMap<>(Comparator.comparingInt(Name::db).thenComparing(Name::index));
    private final Map<Name, Follower> followers = new HashMap<>();
    private byte[] encoded = Wire.encode(List.of());

    /** Counts the changes that replicas and the append-only file cannot work out for themselves. */
    private long revision;

    /** Whether there may be copies on the disk that no index needs. */
    private boolean hasOldCopies = true;

    public Catalog(boolean isCluster) {
        this.isCluster = isCluster;
    }

    public Follower get(int db, String name) {
        Follower follower = followers.get(new Name(db, name));
        if (follower == null) {
            throw new CommandError("Index with name '" + name + "' not found in database " + db);
        }
        return follower;
    }

    /** Returns the version of a name's definition, or 0 if it never had one. */
    public long versionOf(int db, String name) {
        Definition definition = definitions.get(new Name(db, name));
        return definition == null ? 0 : definition.version;
    }

    public List<String> namesIn(int db) {
        return followers.keySet().stream()
                .filter(name -> name.db == db)
                .map(Name::index)
                .sorted()
                .toList();
    }

    public Collection<Follower> followers() {
        return followers.values();
    }

    public void create(int db, Schema schema) {
        CommandError.require(!followers.containsKey(new Name(db, schema.name())), alreadyExists(db, schema.name()));
        Setting most = Setting.MAX_INDEXES;
        CommandError.require(
                followers.size() < most.get(), "Maximum number of indexes reached (" + most.get() + "): see " + most);
        schema.requireWithinLimits();
        CommandError.require(!schema.isJson() || Key.canReadJson(), "JSON module is not loaded");
        change(db, schema.name(), schema.words());
    }

    public static String alreadyExists(int db, String name) {
        return "Index " + name + " in database " + db + " already exists.";
    }

    public void drop(int db, String name) {
        change(db, name, List.of());
    }

    private void change(int db, String name, List<String> words) {
        long version = Math.max(System.currentTimeMillis(), versionOf(db, name) + 1);
        set(new Name(db, name), new Definition(version, words), true);
        revision++;
        publish();
    }

    /** SKIPINITIALSCAN counts only for a definition that is new at this point in the keyspace's history. */
    private void set(Name name, Definition definition, boolean isNew) {
        Schema schema = definition.words.isEmpty() ? null : Schema.parse(definition.words);
        boolean skips = schema != null && schema.skipsInitialScan() && isNew;
        Follower old = schema == null
                ? followers.remove(name)
                : followers.put(
                        name,
                        new Follower(
                                schema,
                                name.db,
                                copyName(definition.version, definition.words),
                                skips ? new KeySet() : null,
                                !skips,
                                null));
        if (old != null) {
            old.close();
            Optional.ofNullable(old.members()).ifPresent(KeySet::close);
        }
        definitions.compute(name, (_, _) -> schema != null || isCluster ? definition : null);
    }

    /** Returns what the copies of a definition's index are called, on every server that has it. */
    static String copyName(long version, List<String> words) {
        Digest digest = new Digest().add(String.valueOf(version));
        words.forEach(digest::add);
        return HexFormat.of().toHexDigits(digest.value());
    }

    /** Returns what is saved, replicated and gossiped: for each definition its database, name, version and words. */
    public byte[] encoded() {
        return encoded;
    }

    public long revision() {
        return revision;
    }

    private void publish() {
        hasOldCopies = true;
        encoded = Wire.encode(definitions.entrySet().stream()
                .map(entry -> List.of(
                        entry.getKey().db, entry.getKey().index, entry.getValue().version, entry.getValue().words))
                .toList());
        Shared.setSaved(
                encoded,
                definitions.keySet().stream()
                        .flatMap(name -> Stream.ofNullable(followers.get(name)))
                        .map(Follower::saved)
                        .toList());
    }

    /** Takes in another catalog: merged with this one in a cluster, and otherwise in place of it. */
    public void adopt(byte[] other, boolean isNew) {
        Map<Name, Definition> theirs = new HashMap<>();
        for (Wire.Tuple entry : Wire.decode(other).tuples()) {
            var definition = new Definition(entry.number(2), entry.tuple(3).as(String.class));
            CommandError.require(
                    definition.words.isEmpty()
                            || Schema.parse(definition.words).name().equals(entry.text(1)),
                    "a definition has the wrong name");
            CommandError.require(
                    Server.hasDb(Math.toIntExact(entry.number(0))),
                    "a definition is for a database that this server lacks");
            theirs.put(new Name((int) entry.number(0), entry.text(1)), definition);
        }
        byte[] before = encoded;
        if (!isCluster) {
            dropIf(name -> !theirs.containsKey(name));
        }
        theirs.forEach((name, definition) -> {
            if (isCluster ? definition.beats(definitions.get(name)) : !definition.equals(definitions.get(name))) {
                set(name, definition, isNew);
            }
        });
        publish();
        revision += isCluster && !Arrays.equals(before, encoded) ? 1 : 0;
    }

    private void dropIf(Predicate<Name> isDropped) {
        definitions.keySet().stream()
                .filter(isDropped)
                .toList()
                .forEach(name -> set(name, new Definition(0, List.of()), true));
    }

    /** Marks a key in the indexes that cover it. Returns whether any of them {@linkplain Follower#isBehind is behind}. */
    public boolean onKeyChanged(int db, String key) {
        boolean isBehind = false;
        for (Follower follower : followers.values()) {
            if (follower.db() == db && follower.schema.covers(key)) {
                follower.mark(key);
                isBehind |= follower.isBehind();
            }
        }
        return isBehind;
    }

    /** Runs about ten times a second. */
    public void tick() {
        boolean hasNewCopy = false;
        for (Follower follower : List.copyOf(followers.values())) {
            hasNewCopy |= follower.tick();
        }
        if (hasNewCopy) {
            publish();
        }
        if (hasOldCopies && !Server.is(Server.LOADING | Server.HAS_CHILD)) {
            hasOldCopies = false;
            CopyFolder.keepOnly(followers.values().stream()
                    .flatMap(follower -> Stream.ofNullable(follower.copies.current()))
                    .collect(Collectors.toSet()));
        }
        memory.set(followers.values().stream().mapToLong(Follower::bytes).sum());
    }

    /** Empties a database's indexes, or all for -1. As in valkey-search, a single server drops their definitions too. */
    public void onFlush(int db) {
        if (isCluster) {
            restart(follower -> db < 0 || follower.db() == db);
        } else {
            dropIf(name -> db < 0 || name.db == db);
            publish();
        }
    }

    /** Indexes move with their keys. */
    public void onSwap(int first, int second) {
        UnaryOperator<Name> swap =
                name -> new Name(name.db == first ? second : name.db == second ? first : name.db, name.index);
        rename(definitions, swap);
        rename(followers, swap);
        followers.forEach((name, follower) -> follower.moveTo(name.db));
        publish();
    }

    private static <T> void rename(Map<Name, T> map, UnaryOperator<Name> newName) {
        Map<Name, T> old = Map.copyOf(map);
        map.clear();
        old.forEach((name, value) -> map.put(newName.apply(name), value));
    }

    /** Takes in what an RDB file held. Its keys may still be on their way. */
    public void adopt(Saved saved) {
        adopt(saved.definitions(), false);
        for (Saved.Index part : saved.indexes()) {
            var name = new Name(part.db, part.schema.name());
            Follower old = followers.get(name);
            if (old == null || !old.schema.words().equals(part.schema.words())) {
                part.close();
            } else {
                old.close();
                Optional.ofNullable(old.members()).ifPresent(KeySet::close);
                followers.put(name, new Follower(old.schema, name.db, old.copies.name, part.members, true, part.copy));
            }
        }
        publish();
    }

    /**
     * Makes every index read all its keys, unless it is yet to. A load raises no event for most of them. An index that
     * an append-only file defined gets its copy only now.
     */
    public void onLoadingEnded() {
        Key.suspectFieldExpiry();
        followers.replaceAll((_, follower) -> {
            boolean isReady = follower.isAboutToScan();
            SavedCopy copy =
                    isReady && follower.hasSavedCopy() ? null : SavedCopy.find(follower.copies.name, follower.schema);
            return isReady && copy == null ? follower : restarted(follower, copy);
        });
        publish();
    }

    /** Builds every index again from the keys. */
    public void restartAll() {
        restart(_ -> true);
    }

    public void restartFailed() {
        restart(Follower::hasFailed);
    }

    private void restart(Predicate<Follower> which) {
        followers.replaceAll((_, follower) -> which.test(follower) ? restarted(follower, null) : follower);
        publish();
    }

    private static Follower restarted(Follower old, @Nullable SavedCopy copy) {
        old.close();
        return new Follower(old.schema, old.db(), old.copies.name, old.members(), true, copy);
    }
}
