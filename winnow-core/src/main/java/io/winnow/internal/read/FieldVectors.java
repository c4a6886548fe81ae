package io.winnow.internal.read;

import io.winnow.IndexSettings;
import io.winnow.Query;
import io.winnow.internal.filter.Slots;
import io.winnow.internal.state.Snapshot;
import io.winnow.internal.state.VectorField;
import io.winnow.internal.storage.Scorer;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The stored vectors that a query's first vector is compared with, by the slots of their documents. */
final class FieldVectors {
    private final Snapshot state;
    private final Scorer scorer;

    /** From a document's slot to its vector's in that state, or to {@link Slots#NONE}. */
    private final IntUnaryOperator slotOf;

    FieldVectors(Snapshot documents, Query query) {
        String name = query.parts().getFirst() instanceof Query.Nearest first ? first.field() : null;
        VectorField field = name == null ? null : documents.namedVectors().require(name);
        this.state = field == null ? documents : field.state();
        this.slotOf = field != null
                ? field::slotOf
                : slot -> documents.population().live().contains(slot) ? slot : Slots.NONE;
        this.scorer = state.layout().store().storedScorer();
    }

    IndexSettings settings() {
        return state.settings();
    }

    /** Returns a document's vector, or null if it has none. */
    float @Nullable [] read(int slot) {
        return has(slot) ? state.vector(slotOf.applyAsInt(slot)) : null;
    }

    /** Returns the distances from one document to others. They are NaN where either has no vector. */
    float[] distances(int from, int[] slots) {
        float[] distances = new float[slots.length];
        float[] vector = read(from);
        if (vector != null) {
            // A document without a vector borrows the first one's, so that all are scored in one call.
            int[] rows = new int[slots.length];
            Arrays.setAll(rows, i -> slotOf.applyAsInt(has(slots[i]) ? slots[i] : from));
            scorer.setQuery(vector);
            scorer.score(rows, rows.length, distances);
        }
        for (int i = 0; i < slots.length; i++) {
            distances[i] = vector != null && has(slots[i]) ? distances[i] : Float.NaN;
        }
        return distances;
    }

    boolean has(int slot) {
        return slotOf.applyAsInt(slot) != Slots.NONE;
    }
}
