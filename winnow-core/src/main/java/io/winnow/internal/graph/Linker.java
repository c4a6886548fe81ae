package io.winnow.internal.graph;

import io.winnow.IndexSettings;
import io.winnow.Metric;
import io.winnow.Workers;
import io.winnow.internal.collections.IntList;
import io.winnow.internal.slots.SlotSet;
import io.winnow.internal.storage.CodeScorer;
import io.winnow.internal.storage.VectorStore;
import io.winnow.internal.threads.Parallel;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Adds nodes to a graph in parallel, beside its readers. One call at a time. */
public final class Linker {
    private static final int LOCKS = 1024;
    private static final int CHUNK = 64;

    private final Graph graph;
    private final VectorStore store;
    private final IndexSettings settings;
    private final IntUnaryOperator cellOf;
    private final LongAdder progress = new LongAdder();
    private final Object[] locks = new Object[LOCKS];

    /** Kept for the single puts of a caller, which would otherwise pay for a visited set each. */
    private @Nullable Worker resident;

    public Linker(Graph graph, VectorStore store, IndexSettings settings, IntUnaryOperator cellOf) {
        this.graph = graph;
        this.store = store;
        this.settings = settings;
        this.cellOf = cellOf;
        Arrays.setAll(locks, _ -> new Object());
    }

    /**
     * Links slots, or finds better edges for those that are nodes already. They go in rounds that double the density.
     * So early nodes are an even sample and give the long edges, while each round runs through memory in order.
     */
    public void link(int[] ascendingSlots, SlotSet live, Workers workers) {
        try {
            linkInRounds(ascendingSlots, live, workers);
        } finally {
            progress.reset();
        }
    }

    /** Returns how many slots the call under way has linked. */
    public int progress() {
        return progress.intValue();
    }

    private void linkInRounds(int[] ascendingSlots, SlotSet live, Workers workers) {
        int count = ascendingSlots.length;
        if (count <= CHUNK) {
            Worker worker = resident == null ? new Worker() : resident;
            resident = null;
            Arrays.stream(ascendingSlots).forEach(slot -> worker.link(slot, live));
            resident = worker;
            return;
        }
        new Worker().link(ascendingSlots[0], live);
        for (int stride = Integer.highestOneBit(count - 1); stride > 0; stride >>= 1) {
            int offset = stride;
            Parallel.forEach(workers, Math.ceilDiv(count - offset, 2 * offset), CHUNK, () -> {
                var worker = new Worker();
                return i -> worker.link(ascendingSlots[offset + 2 * offset * i], live);
            });
        }
    }

    private Object lockOf(int slot) {
        return locks[slot & (LOCKS - 1)];
    }

    private final class Worker {
        private final CodeScorer scorer = store.codes().pointScorer(Metric.EUCLIDEAN);
        private final CandidateSearch search = new CandidateSearch(graph, scorer, settings.buildWindow());
        private final Pruner pruner = new Pruner(scorer, settings.alpha());
        private final int most = graph.degree() - 1;

        private final int afterPruning = graph.edgesAfterPruning();
        private final int ofNewNode = most - most / 3;
        private final int[] row = new int[graph.degree()];

        void link(int slot, SlotSet live) {
            int cell = cellOf.applyAsInt(slot);
            int entry = graph.entry(cell);
            IntList candidates = search.find(slot, entry, live);
            candidates.addAll(row, 0, graph.neighbours(slot, row));
            int[] chosen = candidates.array();
            int count = pruner.prune(slot, chosen, candidates.size(), graph.contains(slot) ? afterPruning : ofNewNode);
            synchronized (lockOf(slot)) {
                graph.setNeighbours(slot, chosen, count);
            }
            if (!graph.contains(slot)) {
                joinRing(slot, count > 0 ? chosen[0] : entry);
            }
            graph.offerEntry(cell, slot);
            for (int i = 0; i < count; i++) {
                addEdge(chosen[i], slot);
            }
            progress.increment();
        }

        private void joinRing(int slot, int before) {
            if (before == Graph.NONE) {
                graph.setNext(slot, slot);
                return;
            }
            synchronized (lockOf(before)) {
                graph.setNext(slot, graph.next(before));
                // Readers take no lock, and must find the new node's row complete.
                VarHandle.releaseFence();
                graph.setNext(before, slot);
            }
        }

        private void addEdge(int from, int to) {
            synchronized (lockOf(from)) {
                int count = graph.neighbours(from, row);
                for (int i = 0; i < count; i++) {
                    if (row[i] == to) {
                        return;
                    }
                }
                if (count < most) {
                    graph.setEdge(from, count + 1, to);
                } else {
                    row[count] = to;
                    graph.setNeighbours(from, row, pruner.prune(from, row, count + 1, afterPruning));
                }
            }
        }
    }
}
