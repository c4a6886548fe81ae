package io.winnow.internal.attributes;

import static org.assertj.core.api.Assertions.assertThat;

import io.winnow.internal.collections.IntList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeyRangesTest {
    private static long key(Random random, int bits) {
        return switch (random.nextInt(12)) {
            case 0 -> bits < 64 ? 0 : Long.MIN_VALUE + random.nextInt(2);
            case 1 -> bits < 64 ? 1 : Long.MAX_VALUE - random.nextInt(2);
            default -> random.nextLong() >> (64 - bits);
        };
    }

    @Test
    void aUnionHasAndFindsJustTheKeysOfItsParts() {
        var random = new Random(1);
        for (int round = 0; round < 600; round++) {
            int bits = new int[] {5, 9, 30, 64}[round % 4];
            List<KeyRanges> parts = new ArrayList<>();
            var entries = new Entries();
            for (int i = random.nextInt(60); i > 0; i--) {
                long low = key(random, bits);
                parts.add(
                        KeyRanges.between(low, random.nextInt(30) == 0 ? key(random, bits) : low + random.nextInt(3)));
                for (int step = -1; step < 4; step++) {
                    entries.add(entries.size(), low + step);
                }
            }
            entries.add(entries.size(), key(random, bits));
            KeyRanges union = KeyRanges.union(parts);
            int[] expected = IntStream.range(0, entries.size())
                    .filter(i -> parts.stream()
                            .anyMatch(part -> part.size() > 0
                                    && part.lows[0] <= entries.key(i)
                                    && entries.key(i) <= part.highs[0]))
                    .toArray();
            assertThat(IntStream.range(0, entries.size())
                            .filter(i -> union.contains(entries.key(i)))
                            .toArray())
                    .isEqualTo(expected);
            var listed = new IntList();
            Run.of(Postings.of(entries)).list(union, listed);
            assertThat(Arrays.stream(listed.toArray()).sorted().toArray()).isEqualTo(expected);
            assertThat(Run.of(Postings.of(entries)).count(union)).isEqualTo(expected.length);
        }
    }
}
