package io.winnow.bench.soak;

import io.winnow.Filter;
import io.winnow.Hit;
import io.winnow.VectorCollection;
import io.winnow.VectorIndex;
import io.winnow.bench.soak.Lane.Model;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;

/** Compares all of an index that nobody is writing with the model. */
final class Audit {
    private Audit() {}

    /**
     * Checks the structure, and that each lane is at one step, whole.
     *
     * @param acknowledged for each lane, a step that the index must have
     */
    static void run(VectorIndex index, List<Lane> lanes, int[] acknowledged) {
        index.check();
        for (int i = 0; i < lanes.size(); i++) {
            Lane lane = lanes.get(i);
            int step = lane.clock(index);
            int least = acknowledged[i];
            Fault.unless(step >= least, () -> lane.name() + " is at step " + step + ", but " + least + " had returned");
            for (int birth : lane.births(index)) {
                if (birth != lane.birthOf(step)) {
                    // A step is acknowledged only after it has dropped the namespace before its own.
                    Fault.unless(birth + lane.lifetime() > least, () -> lane.name() + " " + birth + " came back");
                    compare(index, lane, birth + lane.lifetime() - 1);
                }
            }
            if (step != Lane.NOT_BEGUN) {
                compare(index, lane, step);
            }
        }
    }

    private static void compare(VectorIndex index, Lane lane, int step) {
        var model = new Model(lane);
        model.advanceTo(step);
        String where = "at step " + step + " of " + lane.name() + ", ";
        VectorCollection documents = lane.collection(index, step);
        long expected = model.entries().count() + 1;
        Fault.unless(documents.size() == expected, () -> where + documents.size() + " documents for " + expected);
        documents.forEach(Filter.not(Filter.ids(Step.CLOCK)), found -> {
            Entry entry = model.get(found.id());
            Fault.unless(entry != null && entry.describes(found), () -> where + found + " for " + entry);
        });

        var random = new SplittableRandom(step);
        Question question = Question.nearest(random).where(Question.Condition.random(random));
        List<Hit> hits = documents.search(question.query().exact()).hits();
        double[] nearest = model.entries()
                .filter(question.matches())
                .mapToDouble(Objects.requireNonNull(question.distance()))
                .sorted()
                .limit(Question.K)
                .toArray();
        Fault.unless(
                question.isAnsweredBy(hits, model)
                        && (hits.isEmpty() || hits.getLast().distance() < nearest[hits.size() - 1] + Question.ROUNDING),
                () -> where + "an exact search gave " + hits);
    }
}
