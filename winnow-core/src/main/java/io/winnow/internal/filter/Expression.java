package io.winnow.internal.filter;

import io.winnow.AttributeType;
import io.winnow.BulkPredicate;
import io.winnow.Filter;
import io.winnow.Limits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** The tree behind a {@link Filter}, whose factories check the names and values that go into it. */
public sealed interface Expression extends Filter {
    /** Returns the levels of nesting. */
    default int depth() {
        return 0;
    }

    /** Returns the number of conditions, counting a shared part each time it is used. */
    default int conditions() {
        return 1;
    }

    @Override
    default Set<String> attributeNames() {
        Set<String> names = new TreeSet<>();
        forEachCondition(condition -> names.add(condition.name()));
        return Collections.unmodifiableSet(names);
    }

    @Override
    default Set<String> textFields() {
        Set<String> fields = new TreeSet<>();
        forEachLeaf(Text.class, text -> fields.add(text.field()));
        return Collections.unmodifiableSet(fields);
    }

    /** Gives the action each test of an attribute. */
    default void forEachCondition(Consumer<Condition> action) {
        forEachLeaf(Condition.class, action);
    }

    private <T> void forEachLeaf(Class<T> kind, Consumer<T> action) {
        switch (this) {
            case Not not -> not.part().forEachLeaf(kind, action);
            case Scope scope -> scope.part.forEachLeaf(kind, action);
            case Junction junction -> junction.parts().forEach(part -> part.forEachLeaf(kind, action));
            default -> {
                if (kind.isInstance(this)) {
                    action.accept(kind.cast(this));
                }
            }
        }
    }

    /** Returns whether a filter has a predicate that may depend on the thread that calls it. */
    static boolean needsCallersThread(Filter filter) {
        return switch ((Expression) filter) {
            case Opaque opaque -> !(opaque.predicate() instanceof BulkPredicate bulk && bulk.runsOnAnyThread());
            case Not not -> needsCallersThread(not.part());
            case Scope scope -> needsCallersThread(scope.part);
            case Junction junction -> junction.parts().stream().anyMatch(Expression::needsCallersThread);
            default -> false;
        };
    }

    /** Returns the parts of an AND, or else this alone. */
    default List<Expression> conjuncts() {
        return this instanceof Junction junction && junction.all() ? junction.parts() : List.of(this);
    }

    private static <T extends Expression> T requireDepth(T expression) {
        if (expression.depth() > Limits.MAX_FILTER_DEPTH) {
            throw new IllegalArgumentException("a filter may nest " + Limits.MAX_FILTER_DEPTH + " levels deep");
        }
        return expression;
    }

    /** Passes everything or nothing. */
    enum Constant implements Expression {
        FALSE,
        TRUE;

        static Constant of(boolean passes) {
            return passes ? TRUE : FALSE;
        }
    }

    /** A test of one attribute. */
    sealed interface Condition extends Expression {
        String name();
    }

    /** Passes a value equal to one of the values. */
    record In(String name, List<Object> values) implements Condition {
        @Override
        public String toString() {
            return FilterPrinter.print(this);
        }
    }

    /** Passes a value between the ends, which belong to a range that is {@code closed}. A null end is no bound. */
    record Range(
            String name, @Nullable Object low, @Nullable Object high, boolean closed) implements Condition {

        @Override
        public String toString() {
            return FilterPrinter.print(this);
        }
    }

    /** Passes a tag that fits the pattern. */
    record Like(String name, LikePattern pattern) implements Condition {
        @Override
        public String toString() {
            return FilterPrinter.print(this);
        }
    }

    /** Passes a missing value. */
    record IsNull(String name) implements Condition {
        @Override
        public String toString() {
            return FilterPrinter.print(this);
        }
    }

    /** Passes a value of the type. */
    record IsType(String name, AttributeType type) implements Condition {
        @Override
        public String toString() {
            return FilterPrinter.print(this);
        }
    }

    /** Passes a point in the area. */
    record Within(String name, Area area) implements Condition {
        @Override
        public String toString() {
            return FilterPrinter.print(this);
        }
    }

    /**
     * The filter of a view, whose types were checked when the view was made. Where it is a part of an AND, the types of
     * the other parts are checked only among the documents that it passes.
     */
    final class Scope implements Expression {
        private final Expression part;
        private final Map<Condition, KeyMemo> memos = Collections.synchronizedMap(new IdentityHashMap<>());
        private final IdentityHashMap<Condition, Set<AttributeType>> misfits = new IdentityHashMap<>();

        public Scope(Expression part) {
            this.part = part;
        }

        /**
         * Returns a scope in which a value of the wrong type fails both a comparison and its negation. Such values may
         * be written after the check of types. Refusing the view's calls then would let documents outside it break it.
         */
        static Scope failingClosed(Expression part) {
            var scope = new Scope(part);
            part.forEachCondition(condition -> scope.misfits.computeIfAbsent(condition, TypeCheck::misfits));
            return scope;
        }

        /** Returns whether a value of a type fails both one of the conditions and its negation. */
        boolean excludes(Condition condition, AttributeType type) {
            return misfits.getOrDefault(condition, Set.of()).contains(type);
        }

        Expression part() {
            return part;
        }

        /** Returns where to keep the keys of one of the conditions from call to call, or null if that would not pay. */
        @Nullable
        KeyMemo memo(Condition condition) {
            return KeyMemo.pays(condition) ? memos.computeIfAbsent(condition, _ -> new KeyMemo()) : null;
        }

        @Override
        public int depth() {
            return part.depth();
        }

        @Override
        public int conditions() {
            return part.conditions();
        }

        @Override
        public String toString() {
            return FilterPrinter.print(this);
        }
    }

    /** Passes a text that fits the pattern. */
    record Text(String field, TextPattern pattern) implements Expression {
        @Override
        public String toString() {
            return FilterPrinter.print(this);
        }
    }

    /** Passes a document with a vector in a named field or, if that is null, with a main vector. */
    record HasVector(@Nullable String field) implements Expression {
        @Override
        public String toString() {
            return FilterPrinter.print(this);
        }
    }

    /** Passes the ids. */
    record Ids(LongSet ids) implements Expression {
        @Override
        public String toString() {
            return FilterPrinter.print(this);
        }
    }

    /** Passes the documents that have the version. */
    record Version(long version) implements Expression {
        @Override
        public String toString() {
            return FilterPrinter.print(this);
        }
    }

    /** Passes the keys. */
    record Keys(Set<String> keys) implements Expression {
        @Override
        public String toString() {
            return FilterPrinter.print(this);
        }
    }

    /**
     * Passes what a user's predicate accepts.
     *
     * @param hint the share expected to pass, or NaN to sample it
     * @param callCost the nanoseconds that a call takes, or NaN to time it
     */
    record Opaque(LongPredicate predicate, double hint, double callCost) implements Expression {
        @Override
        public String toString() {
            return FilterPrinter.print(this);
        }
    }

    /** The complement of a part that is neither a constant nor a complement. */
    record Not(Expression part) implements Expression {
        public static Expression of(Expression part) {
            return switch (part) {
                case Constant constant -> Constant.of(constant == Constant.FALSE);
                case Not not -> not.part();
                default -> requireDepth(new Not(part));
            };
        }

        @Override
        public int depth() {
            // The complement of a condition is written without nesting, as in x != 1.
            return part instanceof Junction ? part.depth() + 1 : 0;
        }

        @Override
        public int conditions() {
            return part.conditions();
        }

        @Override
        public String toString() {
            return FilterPrinter.print(this);
        }
    }

    /** An AND, if {@code all}, or else an OR, of two or more parts. None of them is a junction of the same kind. */
    record Junction(boolean all, List<Expression> parts, int depth, int conditions) implements Expression {
        /** More than the longest text can hold. Without a limit, sharing parts could double a tree at each level. */
        private static final int MAX_CONDITIONS = Limits.MAX_FILTER_LENGTH / 4;

        public static Expression of(boolean all, List<Filter> filters) {
            List<Expression> parts = new ArrayList<>();
            int depth = 0;
            int conditions = 0;
            for (Filter filter : filters) {
                var part = (Expression) filter;
                conditions += part.conditions();
                if (conditions > MAX_CONDITIONS) {
                    throw new IllegalArgumentException("a filter may have " + MAX_CONDITIONS + " conditions");
                }
                if (part instanceof Junction chain && chain.all == all) {
                    parts.addAll(chain.parts);
                    depth = Math.max(depth, chain.depth);
                } else if (part instanceof Constant constant && constant == Constant.of(all)) {
                    conditions--;
                } else {
                    parts.add(part);
                    depth = Math.max(depth, part.depth() + 1);
                }
            }
            return switch (parts.size()) {
                case 0 -> Constant.of(all);
                case 1 -> parts.getFirst();
                default -> requireDepth(new Junction(all, Collections.unmodifiableList(parts), depth, conditions));
            };
        }

        @Override
        public String toString() {
            return FilterPrinter.print(this);
        }
    }
}
