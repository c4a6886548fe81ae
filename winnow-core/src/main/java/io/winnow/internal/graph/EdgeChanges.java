package io.winnow.internal.graph;

import io.winnow.internal.collections.IntList;
import io.winnow.internal.memory.Integrity;
import io.winnow.internal.serial.Sink;
import io.winnow.internal.serial.Source;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The edges that have changed in a graph: of each such node, those from the first that changed on. Most often that is
 * one edge at the end of its row.
 *
 * @param firsts the place of each node's first edge here in its row
 * @param counts how many edges each node has here
 * @param targets the edges of all the nodes, one after another
 */
public record EdgeChanges(int[] nodes, int[] firsts, int[] counts, int[] targets) {
    /** Returns what has changed since the last call, or since {@link Graph#trackChanges}. The graph must stand still. */
    public static EdgeChanges takeFrom(Graph graph) {
        var nodes = new IntList();
        var firsts = new IntList();
        var counts = new IntList();
        var targets = new IntList();
        int[] row = new int[graph.degree()];
        for (int slot = 0; slot < graph.edges().capacity(); slot++) {
            int first = graph.takeFirstChange(slot);
            // A link that failed may have written a row that never joined the ring.
            if (first != Graph.NONE && graph.contains(slot)) {
                int start = targets.size();
                if (first == 0) {
                    targets.add(graph.next(slot));
                }
                int neighbours = graph.neighbours(slot, row);
                targets.addAll(row, Math.clamp(first - 1, 0, neighbours), neighbours);
                nodes.add(slot);
                firsts.add(Math.min(first, neighbours + 1));
                counts.add(targets.size() - start);
            }
        }
        return new EdgeChanges(nodes.toArray(), firsts.toArray(), counts.toArray(), targets.toArray());
    }

    /** Returns the same changes with each node under another number. */
    public EdgeChanges renumbered(IntUnaryOperator number) {
        return new EdgeChanges(
                Arrays.stream(nodes).map(number).toArray(),
                firsts,
                counts,
                Arrays.stream(targets).map(number).toArray());
    }

    /**
     * Makes the changes beside the readers of a graph that does not track its own. New nodes go first, so that no edge
     * leads to an empty row.
     */
    public void applyTo(Graph graph, IntUnaryOperator cellOf) {
        int[] starts = new int[nodes.length + 1];
        Arrays.setAll(starts, i -> i == 0 ? 0 : starts[i - 1] + counts[i - 1]);
        var newNodes = new BitSet();
        // A new node has all its edges here. The rows of the others are not read, as they may lie in a mapped file.
        IntStream.range(0, nodes.length)
                .filter(i -> firsts[i] == 0 && !graph.contains(nodes[i]))
                .forEach(newNodes::set);
        newNodes.stream().forEach(i -> writeRow(graph, i, starts[i]));
        VarHandle.releaseFence();
        IntStream.range(0, nodes.length).filter(i -> !newNodes.get(i)).forEach(i -> writeRow(graph, i, starts[i]));
        newNodes.stream().forEach(i -> graph.offerEntry(cellOf.applyAsInt(nodes[i]), nodes[i]));
    }

    private void writeRow(Graph graph, int node, int start) {
        int[] rest = new int[graph.degree() - firsts[node]];
        for (int i = 0; i < counts[node]; i++) {
            rest[i] = targets[start + i] + 1;
        }
        graph.edges().write(nodes[node], firsts[node], rest);
    }

    public void writeTo(Sink sink) {
        sink.putInts(nodes);
        // Both are at most the degree.
        sink.putInts(IntStream.range(0, nodes.length)
                .map(i -> firsts[i] << Short.SIZE | counts[i])
                .toArray());
        sink.putInts(targets);
    }

    public static EdgeChanges readFrom(Source source, int degree) {
        int[] nodes = source.getInts();
        int[] spans = source.getInts();
        int[] firsts = Arrays.stream(spans).map(span -> span >>> Short.SIZE).toArray();
        int[] counts = Arrays.stream(spans).map(span -> span & 0xFFFF).toArray();
        int[] targets = source.getInts();
        Integrity.require(
                spans.length == nodes.length
                        && Arrays.stream(counts).asLongStream().sum() == targets.length
                        && IntStream.range(0, spans.length)
                                .allMatch(i -> firsts[i] + counts[i] > 0 && firsts[i] + counts[i] <= degree),
                "the changes of the graph have the wrong shape");
        return new EdgeChanges(nodes, firsts, counts, targets);
    }
}
