package io.winnow.bench.soak;

import io.winnow.Cursor;
import io.winnow.Document;
import io.winnow.Hit;
import io.winnow.ListPage;
import io.winnow.Listing;
import io.winnow.SearchResult;
import io.winnow.VectorCollection;
import io.winnow.VectorIndex;
import io.winnow.bench.soak.Lane.Model;
import io.winnow.bench.soak.Question.Condition;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Predicate;

/**
 * Reads an index at random while others write it. It looks at a lane's clock before and after each read, and the answer
 * must be right for one of the steps from the first to the second. So no read may see a part of a batch.
 */
final class Reader {
    private final VectorIndex index;
    private final List<Model> models;
    private final SplittableRandom random;
    private final Gauge.Sink samples;

    /** What a read returned, and whether that is right for a state of the model. */
    private record Answer(Object shown, Predicate<Model> isRightFor) {}

    Reader(VectorIndex index, List<Lane> lanes, SplittableRandom random, Gauge.Sink samples) {
        this.index = index;
        this.models = lanes.stream().map(Model::new).toList();
        this.random = random;
        this.samples = samples;
    }

    void readOnce() {
        Model model = models.get(random.nextBoolean() ? 0 : random.nextInt(models.size()));
        Lane lane = model.lane();
        int before = lane.clock(index);
        model.advanceTo(before);
        if (before == Lane.NOT_BEGUN) {
            return;
        }
        Answer answer = read(lane.collection(index, before), lane);
        int after = lane.clock(index);
        if (lane.birthOf(after) > lane.birthOf(before)) {
            // The namespace may have been dropped under the read.
            return;
        }
        while (!answer.isRightFor.test(model)) {
            Fault.unless(
                    model.step() < after,
                    () -> "wrong for steps " + before + " to " + after + " of " + lane.name() + ": " + answer.shown);
            model.advance();
        }
        samples.add(Gauge.READS, 1);
    }

    private Answer read(VectorCollection documents, Lane lane) {
        Condition condition = Condition.random(random);
        return switch (random.nextInt(12)) {
            case 0 -> get(documents, random.nextInt(lane.ids()));
            case 1 -> count(documents, condition);
            case 2 -> list(documents, condition);
            case 3 -> page(documents, Question.nearest(random).where(condition));
            case 4 -> search(documents, Question.text(random).where(condition));
            case 5 -> search(documents, Question.image(random).where(condition));
            case 6 -> search(documents, Question.hybrid(random).where(condition).withDocuments());
            case 7, 8 -> measure(documents, Question.nearest(random), lane);
            default -> measure(documents, Question.nearest(random).where(condition), lane);
        };
    }

    private static Answer get(VectorCollection documents, int id) {
        Optional<Document> found = id % 2 == 0 ? documents.get(id) : documents.get("key " + id);
        return new Answer("get " + id + " gave " + found, model -> {
            Entry entry = model.get(id);
            return entry == null
                    ? found.isEmpty()
                    : found.filter(entry::describes).isPresent();
        });
    }

    private static Answer count(VectorCollection documents, Condition condition) {
        int count = documents.count(condition.filter());
        return new Answer(
                condition.filter() + " counted " + count,
                model -> model.entries().filter(condition.passes()).count() == count);
    }

    private static Answer list(VectorCollection documents, Condition condition) {
        ListPage page = documents.list(Listing.of(20).where(condition.filter()));
        List<Long> ids = page.items().stream().map(ListPage.Item::id).toList();
        return new Answer(condition.filter() + " listed " + ids + " of " + page.total(), model -> {
            List<Long> all = model.entries()
                    .filter(condition.passes())
                    .map(entry -> (long) entry.id())
                    .toList();
            return all.size() == page.total() && all.stream().limit(20).toList().equals(ids);
        });
    }

    /** Now and then the cursor is left to the garbage collector, as a careless caller would leave it. */
    private Answer page(VectorCollection documents, Question question) {
        Cursor cursor = documents.cursor(question.query());
        List<Hit> hits = cursor.next(Question.K).hits();
        if (random.nextInt(50) != 0) {
            cursor.close();
        }
        return answer(question, hits);
    }

    private static Answer search(VectorCollection documents, Question question) {
        return answer(question, documents.search(question.query()).hits());
    }

    private static Answer answer(Question question, List<Hit> hits) {
        return new Answer(List.of(question.query(), hits), model -> question.isAnsweredBy(hits, model));
    }

    /** The exact search that recall is measured against is itself checked by {@link Audit}. */
    private Answer measure(VectorCollection documents, Question question, Lane lane) {
        int step = lane.clock(index);
        double micros = Usage.threadMicros();
        long start = System.nanoTime();
        SearchResult result = documents.search(question.query());
        double wallMicros = (System.nanoTime() - start) / 1e3;
        if (!lane.isTenant()) {
            samples.add(Gauge.SEARCH_CPU, Usage.threadMicros() - micros);
            samples.add(Gauge.SEARCH_WALL, wallMicros);
            samples.add(Gauge.SEARCH_TAIL, wallMicros);
            samples.add(Gauge.DISTANCES, (double) result.work().distances());
        }
        if (!lane.isTenant() && random.nextInt(4) == 0) {
            List<Hit> exact = documents.search(question.query().exact()).hits();
            if (!exact.isEmpty() && lane.clock(index) == step) {
                float farthest = exact.getLast().distance();
                long found = result.hits().stream()
                        .filter(hit -> hit.distance() <= farthest)
                        .count();
                samples.add(Gauge.RECALL, 100.0 * found / exact.size());
            }
        }
        return answer(question, result.hits());
    }
}
