package io.winnow.internal.graph;

import io.winnow.Metric;
import io.winnow.Workers;
import io.winnow.internal.collections.IntList;
import io.winnow.internal.storage.VectorStore;
import io.winnow.internal.threads.Parallel;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Copies a graph to new slots without its deleted nodes. As in FreshDiskANN's consolidation (Singh et al., arXiv
 * 2105.09613), a node that loses a neighbour chooses again among that one's neighbours. Unlike there, a node that loses
 * over a third of them is then linked afresh.
 */
public final class Repair {
    private final Graph old;
    private final Graph graph;
    private final int[] newSlots;

    /** Takes the new slot of each old one, or a negative number for one that is left out. */
    public Repair(Graph old, Graph empty, int[] newSlots) {
        this.old = old;
        this.graph = empty;
        this.newSlots = newSlots;
    }

    /** Fills the new graph, and returns the nodes that lost so many neighbours that they should look for more. */
    public int[] run(VectorStore store, float alpha, IntUnaryOperator cellOf, Workers workers) {
        boolean[] needsRelinking = new boolean[graph.edges().capacity()];
        Parallel.forEach(workers, newSlots.length, 1024, () -> {
            var mover = new Mover(new Pruner(store.codes().pointScorer(Metric.EUCLIDEAN), alpha));
            return slot -> {
                if (newSlots[slot] >= 0 && old.contains(slot)) {
                    needsRelinking[newSlots[slot]] = mover.move(slot);
                }
            };
        });
        for (int slot = 0; slot < needsRelinking.length; slot++) {
            if (graph.contains(slot)) {
                graph.offerEntry(cellOf.applyAsInt(slot), slot);
            }
        }
        return IntStream.range(0, needsRelinking.length)
                .filter(slot -> needsRelinking[slot])
                .toArray();
    }

    private final class Mover {
        private final Pruner pruner;
        private final int[] neighbours = new int[old.degree()];
        private final int[] further = new int[old.degree()];
        private final IntList candidates = new IntList();
        private final IntList lost = new IntList();
        private final IntList substitutes = new IntList();

        Mover(Pruner pruner) {
            this.pruner = pruner;
        }

        /** Returns whether the node lost more than a third of its neighbours. */
        boolean move(int slot) {
            int next = old.next(slot);
            while (newSlots[next] < 0) {
                next = old.next(next);
            }
            graph.setNext(newSlots[slot], newSlots[next]);
            int count = old.neighbours(slot, neighbours);
            candidates.clear();
            lost.clear();
            for (int i = 0; i < count; i++) {
                if (!offer(neighbours[i], candidates)) {
                    lost.add(neighbours[i]);
                }
            }
            boolean needsRelinking = 3 * lost.size() > count;
            int kept = needsRelinking ? pruneAfresh(newSlots[slot], count) : substitute(newSlots[slot]);
            graph.setNeighbours(newSlots[slot], candidates.array(), kept);
            return needsRelinking;
        }

        /** Chooses among the neighbours that are left and all those of the lost ones, and returns how many. */
        private int pruneAfresh(int node, int most) {
            for (int i = 0; i < lost.size(); i++) {
                offerNeighboursOf(lost.get(i), candidates);
            }
            return pruner.prune(node, candidates.array(), candidates.size(), most);
        }

        /**
         * Keeps the neighbours that are left, adds at most one in place of each lost one, and returns how many. Against
         * pruning afresh this took two fifths of the time, and after three turnovers searches did as well.
         *
         * <p>A row that is still as full as pruning leaves it gets none. On four sets of embeddings that made replacing
         * documents an eighth cheaper, and searches scored 2 % more rows.
         */
        private int substitute(int node) {
            for (int i = 0; i < lost.size() && candidates.size() < graph.edgesAfterPruning(); i++) {
                substitutes.clear();
                offerNeighboursOf(lost.get(i), substitutes);
                int chosen = pruner.substitute(node, substitutes, candidates);
                if (chosen != Graph.NONE) {
                    candidates.add(chosen);
                }
            }
            return candidates.size();
        }

        private void offerNeighboursOf(int slot, IntList list) {
            for (int i = old.neighbours(slot, further) - 1; i >= 0; i--) {
                offer(further[i], list);
            }
        }

        private boolean offer(int slot, IntList list) {
            if (newSlots[slot] >= 0) {
                list.add(newSlots[slot]);
            }
            return newSlots[slot] >= 0;
        }
    }
}
