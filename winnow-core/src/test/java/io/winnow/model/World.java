package io.winnow.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.winnow.Cursor;
import io.winnow.Filter;
import io.winnow.IndexSettings;
import io.winnow.Metric;
import io.winnow.Query;
import io.winnow.Stats;
import io.winnow.Storage;
import io.winnow.VectorIndex;
import io.winnow.fixtures.FixtureWriter;
import io.winnow.fixtures.Fixtures;
import io.winnow.fixtures.Script;
import io.winnow.internal.engine.Options;
import io.winnow.internal.index.Indexes;
import io.winnow.internal.persist.SimulatedDisk;
import io.winnow.testing.Condition;
import io.winnow.testing.Data;
import io.winnow.testing.Exact;
import io.winnow.testing.ManualUpkeep;
import io.winnow.testing.Route;
import io.winnow.testing.Warnings;
import io.winnow.testing.WatchedArenas;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** An index on a simulated disk, with upkeep that waits for its turn, beside the {@link Model} of it. */
final class World implements AutoCloseable {
    static final int DIMENSION = Script.DIMENSION;

    final Random random;
    final Metric metric;
    final ManualUpkeep upkeep = new ManualUpkeep();
    final WatchedArenas arenas = new WatchedArenas();
    final Warnings warnings = new Warnings();

    /** Cursors that are open, each with what it must yield. */
    final Map<Cursor, Model> cursors = new LinkedHashMap<>();

    private final Path folder;
    private final IndexSettings settings;
    private final Options options;
    private int places;

    Model model = new Model();

    /** Null in a run that has no namespaces, text or named vectors. */
    Tenants tenants;

    Path directory;
    Path backup;
    SimulatedDisk disk;
    VectorIndex index;
    VectorIndex follower;

    World(Random random, Metric metric, boolean defersLinking, boolean isOfFirstFormat, Path folder) {
        this.random = random;
        this.metric = metric;
        this.folder = folder;
        this.settings = VectorIndex.builder(DIMENSION, metric)
                .degree(2 + random.nextInt(12))
                .buildWindow(1 + random.nextInt(20))
                .settings();
        Options manual = Options.DEFAULT.withUpkeep(upkeep).withArenas(arenas);
        this.options = defersLinking ? manual.deferringLinks() : manual;
        Path place = newPlace();
        if (isOfFirstFormat) {
            new Fixtures(1).unpack(FixtureWriter.nameOf(Storage.FLOAT32, metric), place);
        }
        moveTo(place);
        index.forEach(Filter.all(), document -> model.documents.put(document.id(), document));
        model.nextId = index.nextId();
    }

    /** Returns a path that is not in use. */
    Path newPlace() {
        return folder.resolve("place" + places++);
    }

    /** Goes on with the index in another directory. */
    void moveTo(Path place) {
        directory = place;
        backup = newPlace();
        disk = new SimulatedDisk(place);
        open();
        follower = VectorIndex.openReadOnly(place);
    }

    void open() {
        index = Indexes.openOrCreate(directory, disk, () -> settings, _ -> {}, options);
    }

    /** Returns an ordinary vector, or now and then a copy or an outlier. */
    float[] vector() {
        float[] vector = Data.gaussian(random.nextInt(5) == 0 ? new Random(random.nextInt(3)) : random, DIMENSION);
        vector[0] *= random.nextInt(100) == 0 ? 30 : 1;
        return vector;
    }

    /** Compares an index's documents with the model's, and a random search with an exact one. */
    void verify(VectorIndex actual) {
        model.assertHeldBy(actual);
        if (tenants != null) {
            tenants.verify(actual);
        }
        Condition condition = Condition.random(random, 3);
        Exact matches = new Exact(metric, List.copyOf(model.documents.values())).where(condition.test());
        assertThat(actual.count(condition.filter()))
                .as("%s", condition.filter())
                .isEqualTo(matches.documents().size());
        assertThat(Filter.parse(condition.filter().toString()))
                .hasToString(condition.filter().toString());
        float[] query = vector();
        int k = 1 + random.nextInt(30);
        Query nearest = Query.nearest(query, k).where(condition.filter());
        for (Route route : Route.values()) {
            matches.verify(actual.search(route.apply(nearest.window(1 + random.nextInt(40)))), query, k);
        }
        assertThat(matches.verify(actual.search(nearest.exact()), query, k)).isEqualTo(1);
    }

    /** Asserts that the index accounts for all its memory, and holds none for what nobody can see any more. */
    void verifyFootprint() {
        Stats stats = index.stats();
        if (cursors.isEmpty()) {
            assertThat(arenas.bytes()).isLessThanOrEqualTo(stats.memory().total());
            assertThat(stats.pinnedBytes()).isZero();
        }
        assertThat(stats.capacity()).isLessThanOrEqualTo(2 * (stats.size() + stats.deleted()) + 1000);
    }

    @Override
    public void close() {
        try (warnings) {
            cursors.keySet().forEach(Cursor::close);
            follower.close();
            index.close();
        }
    }
}
