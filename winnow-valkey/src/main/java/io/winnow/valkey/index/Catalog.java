package io.winnow.valkey.index;

import io.winnow.valkey.server.CommandError;
import io.winnow.valkey.server.Key;
import io.winnow.valkey.server.KeySet;
import io.winnow.valkey.server.MemoryShare;
import io.winnow.valkey.server.Server;
import io.winnow.valkey.server.Setting;
import io.winnow.valkey.server.Shared;
import io.winnow.valkey.syntax.Schema;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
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
 * The definitions of all indexes, and the indexer of each. In a cluster a dropped definition stays as a tombstone, and
 * of two entries for one name the later version wins, so nodes agree whatever order they hear things in.
 */
public final class Catalog {
    private record Name(int db, String index) {
        static Name of(Definition definition) {
            return new Name(definition.db(), definition.name());
        }
    }

    private final boolean isCluster;
    private final MemoryShare memory = new MemoryShare();
    private final SortedMap<Name, Definition> definitions =
            new TreeMap<>(Comparator.comparingInt(Name::db).thenComparing(Name::index));
    private final Map<Name, Indexer> indexers = new HashMap<>();
    private byte[] encoded = Definition.encode(List.of());

    /** Counts the changes that replicas and the append-only file cannot work out for themselves. */
    private long revision;

    /** Whether there may be copies on the disk that no index needs. */
    private boolean hasOldCopies = true;

    public Catalog(boolean isCluster) {
        this.isCluster = isCluster;
    }

    public Indexer get(int db, String name) {
        Indexer indexer = indexers.get(new Name(db, name));
        if (indexer == null) {
            throw new CommandError("Index with name '" + name + "' not found in database " + db);
        }
        return indexer;
    }

    /** Returns the version of a name's definition, or 0 if it never had one. */
    public long versionOf(int db, String name) {
        Definition definition = definitions.get(new Name(db, name));
        return definition == null ? 0 : definition.version();
    }

    public List<String> namesIn(int db) {
        return indexers.keySet().stream()
                .filter(name -> name.db == db)
                .map(Name::index)
                .sorted()
                .toList();
    }

    public Collection<Indexer> indexers() {
        return indexers.values();
    }

    public void create(int db, Schema schema) {
        CommandError.require(!indexers.containsKey(new Name(db, schema.name())), alreadyExists(db, schema.name()));
        Setting most = Setting.MAX_INDEXES;
        CommandError.require(
                indexers.size() < most.get(), "Maximum number of indexes reached (" + most.get() + "): see " + most);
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
        set(new Definition(db, name, version, words), true);
        revision++;
        publish();
    }

    /** SKIPINITIALSCAN counts only for a definition that is new at this point in the keyspace's history. */
    private void set(Definition definition, boolean isNew) {
        Name name = Name.of(definition);
        Schema schema = definition.isDropped() ? null : Schema.parse(definition.words());
        boolean skips = schema != null && schema.skipsInitialScan() && isNew;
        Indexer old = schema == null
                ? indexers.remove(name)
                : indexers.put(
                        name,
                        new Indexer(schema, name.db, definition.copyName(), skips ? new KeySet() : null, !skips, null));
        if (old != null) {
            old.close();
            Optional.ofNullable(old.members()).ifPresent(KeySet::close);
        }
        definitions.compute(name, (_, _) -> schema != null || isCluster ? definition : null);
    }

    /** Returns the definitions as they are saved, replicated and gossiped. */
    public byte[] encoded() {
        return encoded;
    }

    public long revision() {
        return revision;
    }

    private void publish() {
        hasOldCopies = true;
        encoded = Definition.encode(definitions.values());
        Shared.setSaved(
                encoded,
                definitions.keySet().stream()
                        .flatMap(name -> Stream.ofNullable(indexers.get(name)))
                        .map(Indexer::saved)
                        .toList());
    }

    /** Takes in another catalog: merged with this one in a cluster, and otherwise in place of it. */
    public void adopt(byte[] other, boolean isNew) {
        Map<Name, Definition> theirs = new HashMap<>();
        for (Definition definition : Definition.decode(other)) {
            CommandError.require(
                    definition.isDropped()
                            || Schema.parse(definition.words()).name().equals(definition.name()),
                    "a definition has the wrong name");
            CommandError.require(
                    Server.hasDb(definition.db()), "a definition is for a database that this server lacks");
            theirs.put(Name.of(definition), definition);
        }
        byte[] before = encoded;
        if (!isCluster) {
            dropIf(name -> !theirs.containsKey(name));
        }
        theirs.forEach((name, definition) -> {
            if (isCluster ? definition.beats(definitions.get(name)) : !definition.equals(definitions.get(name))) {
                set(definition, isNew);
            }
        });
        publish();
        revision += isCluster && !Arrays.equals(before, encoded) ? 1 : 0;
    }

    private void dropIf(Predicate<Name> isDropped) {
        definitions.keySet().stream()
                .filter(isDropped)
                .toList()
                .forEach(name -> set(new Definition(name.db, name.index, 0, List.of()), true));
    }

    /** Marks a key in the indexes that cover it. Returns whether any of them {@linkplain Indexer#isBehind is behind}. */
    public boolean onKeyChanged(int db, String key) {
        boolean isBehind = false;
        for (Indexer indexer : indexers.values()) {
            if (indexer.db() == db && indexer.schema.covers(key)) {
                indexer.mark(key);
                isBehind |= indexer.isBehind();
            }
        }
        return isBehind;
    }

    /** Runs about ten times a second. */
    public void tick() {
        boolean hasNewCopy = false;
        for (Indexer indexer : List.copyOf(indexers.values())) {
            hasNewCopy |= indexer.tick();
        }
        if (hasNewCopy) {
            publish();
        }
        if (hasOldCopies && !Server.is(Server.LOADING | Server.HAS_CHILD)) {
            hasOldCopies = false;
            CopyFolder.keepOnly(indexers.values().stream()
                    .flatMap(indexer -> Stream.ofNullable(indexer.copies.current()))
                    .collect(Collectors.toSet()));
        }
        memory.set(indexers.values().stream().mapToLong(Indexer::bytes).sum());
    }

    /** Empties a database's indexes, or all for -1. As in valkey-search, a single server drops their definitions too. */
    public void onFlush(int db) {
        if (isCluster) {
            restart(indexer -> db < 0 || indexer.db() == db);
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
        definitions.replaceAll((name, definition) -> definition.inDatabase(name.db));
        rename(indexers, swap);
        indexers.forEach((name, indexer) -> indexer.moveTo(name.db));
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
            Indexer old = indexers.get(name);
            if (old == null || !old.schema.words().equals(part.schema.words())) {
                part.close();
            } else {
                old.close();
                Optional.ofNullable(old.members()).ifPresent(KeySet::close);
                indexers.put(name, new Indexer(old.schema, name.db, old.copies.name, part.members, true, part.copy));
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
        indexers.replaceAll((_, indexer) -> {
            boolean isReady = indexer.isAboutToScan();
            SavedCopy copy =
                    isReady && indexer.hasSavedCopy() ? null : SavedCopy.find(indexer.copies.name, indexer.schema);
            return isReady && copy == null ? indexer : restarted(indexer, copy);
        });
        publish();
    }

    /** Builds every index again from the keys. */
    public void restartAll() {
        restart(_ -> true);
    }

    public void restartFailed() {
        restart(Indexer::hasFailed);
    }

    private void restart(Predicate<Indexer> which) {
        indexers.replaceAll((_, indexer) -> which.test(indexer) ? restarted(indexer, null) : indexer);
        publish();
    }

    private static Indexer restarted(Indexer old, @Nullable SavedCopy copy) {
        old.close();
        return new Indexer(old.schema, old.db(), old.copies.name, old.members(), true, copy);
    }
}
