package io.winnow.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A fuzz target whose input is text. Each subclass has a static {@code seeds()}, all of which it must take. */
public abstract class TextTarget {
    private static TextTarget fuzzed;

    /** Fails on a finding. Otherwise returns whether the input was taken. */
    abstract boolean takes(String input);

    @ParameterizedTest
    @MethodSource("seeds")
    void takesEachSeed(String seed) {
        assertThat(takes(seed)).isTrue();
    }

    /** Jazzer calls only static methods, so scripts/fuzz passes it the name of the subclass. */
    public static void fuzzerInitialize(String[] arguments) throws ReflectiveOperationException {
        fuzzed = Class.forName(arguments[0])
                .asSubclass(TextTarget.class)
                .getConstructor()
                .newInstance();
    }

    public static void fuzzerTestOneInput(byte[] input) {
        fuzzed.takes(new String(input, UTF_8));
    }
}
