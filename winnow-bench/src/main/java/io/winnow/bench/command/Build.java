package io.winnow.bench.command;

import io.winnow.VectorIndex;
import io.winnow.Workers;
import io.winnow.bench.data.Dataset;
import io.winnow.bench.measure.Elapsed;
import io.winnow.bench.peer.Peer;
import io.winnow.bench.report.Table;
import io.winnow.bench.subject.Growth;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** How long indexes take to build. */
@Command(name = "build", description = "Build times on two threads. A peer's is that of its cached index.")
public final class Build extends Benchmark {
    @Option(names = "--peers", split = ",", description = "Peers: ${COMPLETION-CANDIDATES} (default: all).")
    private List<Peer> peers = List.of(Peer.values());

    @Option(names = "--rebuild-peers", description = "Build the peers' indexes again too.")
    private boolean rebuildPeers;

    @Option(names = "--warm", description = "Build Winnow's index a second time, when its code has been compiled.")
    private boolean isWarm;

    @Override
    void run(Dataset data) throws IOException {
        var table = new Table(
                data.title() + ": build", "", List.of("threads", "seconds", "processor seconds", "times Winnow's"));
        Elapsed ours = build(data);
        table.add("Winnow", List.of(2, ours.wallSeconds(), ours.cpuSeconds(), 1.0));
        if (isWarm) {
            Elapsed again = build(data);
            table.add(
                    "Winnow, again",
                    List.of(2, again.wallSeconds(), again.cpuSeconds(), again.wallSeconds() / ours.wallSeconds()));
        }
        for (Peer peer : Peer.available(cache(), peers)) {
            Elapsed theirs = peer.build(cache(), data, rebuildPeers);
            table.add(
                    peer.title(),
                    List.of(
                            peer.buildThreads(),
                            theirs.wallSeconds(),
                            theirs.cpuSeconds(),
                            theirs.wallSeconds() / ours.wallSeconds()));
        }
        table.print();
    }

    private static Elapsed build(Dataset data) throws IOException {
        try (VectorIndex index = emptyIndex(data)) {
            index.useWorkers(Workers.threads(2));
            return Elapsed.of(() -> Growth.BULK.fill(index, data, List.of()));
        }
    }
}
