package io.winnow.internal.index;

import io.winnow.Batch;
import io.winnow.Cursor;
import io.winnow.Document;
import io.winnow.Facets;
import io.winnow.Filter;
import io.winnow.ListPage;
import io.winnow.Listing;
import io.winnow.Query;
import io.winnow.SearchResult;
import io.winnow.VectorCollection;
import io.winnow.Workers;
import io.winnow.internal.browse.FacetCounter;
import io.winnow.internal.browse.Lister;
import io.winnow.internal.engine.Engine;
import io.winnow.internal.filter.Expression;
import io.winnow.internal.filter.Slots;
import io.winnow.internal.read.Examples;
import io.winnow.internal.read.PagingCursor;
import io.winnow.internal.read.QueryExecutor;
import io.winnow.internal.read.Ranking;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.threads.Parallel;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** The documents of one namespace that pass a filter. */
sealed class ScopedCollection implements VectorCollection permits UnscopedCollection {
    final Engine engine;
    final String namespace;
    private final Filter scope;

    ScopedCollection(Engine engine, String namespace, Filter scope) {
        this.namespace = namespace;
        this.engine = engine;
        this.scope = scope;
    }

    /** Reads one state of the index, as the namespace sees it. */
    final <T> T read(Function<Snapshot, T> reader) {
        return engine.read(state -> reader.apply(state.in(namespace)));
    }

    @Override
    public int delete(Filter filter) {
        try (Batch batch = batch()) {
            return batch.delete(filter).commit();
        }
    }

    @Override
    public Batch batch() {
        return new PendingBatch(engine, namespace, scope);
    }

    @Override
    public Optional<Document> get(long id) {
        return read(state -> document(state, state.slotOf(id)));
    }

    @Override
    public Optional<Document> get(String key) {
        return read(state -> document(state, state.slotOf(key)));
    }

    private Optional<Document> document(Snapshot state, int slot) {
        return isVisible(state, slot) ? Optional.of(state.document(slot)) : Optional.empty();
    }

    private boolean isVisible(Snapshot state, int slot) {
        return slot != Slots.NONE && state.matchers().bind(scope).matches(slot);
    }

    @Override
    public boolean contains(long id) {
        return read(state -> isVisible(state, state.slotOf(id)));
    }

    @Override
    public int count(Filter filter) {
        Filter both = scope.and(filter);
        return read(state -> both.equals(Filter.all())
                ? state.size()
                : state.matchers().bind(both).count(state.live()));
    }

    @Override
    public void forEach(Filter filter, Consumer<Document> action) {
        read(state -> {
            long[] ids = Arrays.stream(state.select(scope.and(filter)).toArray())
                    .mapToLong(state::idOf)
                    .toArray();
            Arrays.sort(ids);
            for (long id : ids) {
                action.accept(state.document(state.slotOf(id)));
            }
            return true;
        });
    }

    @Override
    public ListPage list(Listing listing) {
        return read(state -> new Lister(state, listing, scope).page());
    }

    @Override
    public Facets facets(Filter filter) {
        return read(state -> new FacetCounter(state, scope.and(filter)));
    }

    @Override
    public SearchResult search(Query query) {
        return read(state -> new QueryExecutor(state, query, scope).find());
    }

    @Override
    public List<SearchResult> searchAll(List<Query> queries) {
        List<Query> all = List.copyOf(queries);
        var results = new SearchResult[all.size()];
        // A predicate may depend on thread-local state, such as who the user is.
        boolean needsThisThread = Expression.needsCallersThread(scope)
                || all.stream().anyMatch(query -> Expression.needsCallersThread(query.filter()));
        return read(state -> {
            all.forEach(query -> Ranking.requireValid(query, state));
            Parallel.forEach(
                    needsThisThread ? Workers.threads(1) : engine.workers(),
                    all.size(),
                    1,
                    () -> i -> results[i] = new QueryExecutor(state, all.get(i), scope).find());
            return List.of(results);
        });
    }

    @Override
    public Cursor cursor(Query query) {
        return read(state -> {
            Query resolved = Examples.resolve(query, state, scope);
            Ranking.requireValid(resolved, state);
            return new HeldCursor(state, new PagingCursor(state.retain(), resolved, scope));
        });
    }

    @Override
    public VectorCollection scopedTo(Filter narrower) {
        return new ScopedCollection(
                engine, namespace, read(state -> state.matchers().narrow(scope, narrower)));
    }
}
