package io.winnow.bench;

import io.winnow.bench.command.Build;
import io.winnow.bench.command.CLibrary;
import io.winnow.bench.command.Churn;
import io.winnow.bench.command.Concurrency;
import io.winnow.bench.command.Durability;
import io.winnow.bench.command.FacetSpeed;
import io.winnow.bench.command.Features;
import io.winnow.bench.command.Filters;
import io.winnow.bench.command.GraphTables;
import io.winnow.bench.command.MachineLimits;
import io.winnow.bench.command.NamespaceCost;
import io.winnow.bench.command.PastMemory;
import io.winnow.bench.command.PreparePeers;
import io.winnow.bench.command.RecallTargets;
import io.winnow.bench.command.Relevance;
import io.winnow.bench.command.Restart;
import io.winnow.bench.command.Scale;
import io.winnow.bench.command.Servers;
import io.winnow.bench.command.Shards;
import io.winnow.bench.command.SteadyWrites;
import io.winnow.bench.command.StorageKinds;
import io.winnow.bench.command.TenantLatency;
import io.winnow.bench.command.TextSpeed;
import io.winnow.bench.command.UnusedFeatures;
import io.winnow.bench.data.Row;
import io.winnow.bench.soak.Soak;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The benchmarks' command line. Tables go to standard output as Markdown, and progress to standard error. */
@Command(
        name = "bench",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        description = "Measures Winnow beside its peers. Data, peers and built indexes are prepared on first use.",
        subcommands = {
            Filters.class,
            Features.class,
            GraphTables.class,
            RecallTargets.class,
            TenantLatency.class,
            FacetSpeed.class,
            NamespaceCost.class,
            UnusedFeatures.class,
            TextSpeed.class,
            Relevance.class,
            PreparePeers.class,
            Build.class,
            Churn.class,
            Concurrency.class,
            Durability.class,
            SteadyWrites.class,
            PastMemory.class,
            StorageKinds.class,
            Scale.class,
            Soak.class,
            MachineLimits.class,
            CLibrary.class,
            Servers.class,
            Restart.class,
            Shards.class
        })
public final class Bench {
    private Bench() {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Row.class, Row::parse)
                .execute(arguments.length == 0 ? new String[] {"filters"} : arguments));
    }
}
