package io.winnow.bench.features;

import java.util.List;
import java.util.Optional;

/** Why some features take over twice as long as what they stand beside. */
final class Reasons {
    /** The first two are regular expressions. */
    private record Reason(String through, String feature, String text) {}

    private static final List<Reason> ALL = List.of();

    private Reasons() {}

    static Optional<String> of(String through, String feature) {
        return ALL.stream()
                .filter(reason -> through.matches(reason.through()) && feature.matches(reason.feature()))
                .map(Reason::text)
                .findFirst();
    }
}
