package io.winnow.valkey.cluster;

import io.winnow.valkey.index.IndexInfo;
import io.winnow.valkey.server.Status;
import io.winnow.valkey.server.Wire;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;

/**
 * One node's part of a reply to FT.INFO.
 *
 * @param backfilled the share of its backfill that is done
 */
record NodeInfo(IndexInfo.Counts counts, double backfilled, boolean isPaused) {
    List<?> toWire() {
        return List.of(List.of(counts.keys(), counts.values(), counts.failures()), backfilled, isPaused ? 1 : 0);
    }

    static NodeInfo fromWire(Wire.Tuple fields) {
        Wire.Tuple counts = fields.tuple(0);
        return new NodeInfo(
                new IndexInfo.Counts(counts.number(0), counts.number(1), counts.number(2)),
                fields.real(1),
                fields.number(2) != 0);
    }

    /** Returns the reply for the scope PRIMARY. */
    static Map<Status, Object> totals(String name, List<NodeInfo> primaries) {
        List<IndexInfo.Counts> counts = primaries.stream().map(NodeInfo::counts).toList();
        return Status.pairs(
                "mode", new Status("primary"),
                "index_name", new Status(name),
                "num_docs", counts.stream().mapToLong(IndexInfo.Counts::keys).sum(),
                "num_records",
                        counts.stream().mapToLong(IndexInfo.Counts::values).sum(),
                "hash_indexing_failures",
                        String.valueOf(counts.stream()
                                .mapToLong(IndexInfo.Counts::failures)
                                .sum()));
    }

    /** Returns the reply for the scope CLUSTER. */
    static Map<Status, Object> progress(String name, List<NodeInfo> nodes) {
        DoubleSummaryStatistics done =
                nodes.stream().mapToDouble(NodeInfo::backfilled).summaryStatistics();
        return Status.pairs(
                "mode",
                new Status("cluster"),
                "index_name",
                new Status(name),
                "backfill_in_progress",
                done.getMin() < 1 ? "1" : "0",
                "backfill_complete_percent_max",
                IndexInfo.fraction(done.getMax()),
                "backfill_complete_percent_min",
                IndexInfo.fraction(done.getMin()),
                "state",
                IndexInfo.state(done.getMin() < 1, nodes.stream().anyMatch(NodeInfo::isPaused)));
    }
}
