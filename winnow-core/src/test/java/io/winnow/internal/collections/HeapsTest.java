package io.winnow.internal.collections;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.TreeSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** Both heaps against a sorted set. Distances are few and of either sign, so that many tie. */
class HeapsTest {
    private static float distance(Random random) {
        return random.nextInt(-40, 40) * 1e36f;
    }

    @Property(tries = 60, seed = "1")
    void aTournamentHasTheLeastOnTop(@ForAll long seed, @ForAll @IntRange(min = 2, max = 200) int mostAtOnce) {
        var random = new Random(seed);
        var tournament = new Tournament();
        for (int use = 0; use < 3; use++) {
            tournament.clear();
            var waiting = new TreeSet<Long>();
            for (int steps = random.nextInt(300); steps > 0; steps--) {
                if (waiting.isEmpty() || random.nextInt(3) == 0) {
                    float[] distances = new float[random.nextInt(mostAtOnce)];
                    for (int i = 0; i < distances.length; i++) {
                        distances[i] = distance(random);
                        waiting.add(Packed.of(distances[i], tournament.size() + i));
                    }
                    tournament.addAll(distances, distances.length);
                } else {
                    int place = random.nextBoolean() ? Packed.slot(waiting.first()) : random.nextInt(tournament.size());
                    waiting.remove(tournament.get(place));
                    tournament.remove(place);
                }
                assertThat(tournament.top()).isEqualTo(waiting.isEmpty() ? Packed.FARTHEST : waiting.first());
            }
        }
    }

    @Property(tries = 60, seed = "1")
    void theBestAreTheLeastThatWereOffered(@ForAll long seed, @ForAll @IntRange(min = 1, max = 300) int most) {
        var random = new Random(seed);
        var best = new TopK();
        for (int use = 0; use < 3; use++) {
            best.reset(most);
            var kept = new TreeSet<Long>();
            for (int slot = random.nextInt(1000); slot > 0; slot--) {
                long entry = Packed.of(distance(random), slot);
                kept.add(entry);
                if (kept.size() > most) {
                    kept.pollLast();
                }
                assertThat(best.offer(entry)).isEqualTo(kept.contains(entry));
                assertThat(best.worstEntry()).isEqualTo(kept.last());
                assertThat(best.isFull()).isEqualTo(kept.size() == most);
            }
        }
    }
}
