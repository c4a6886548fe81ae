package io.winnow.internal.filter;

import io.winnow.AttributeType;
import io.winnow.Filter;
import io.winnow.GeoPoint;
import io.winnow.internal.attributes.AttributeStore;
import io.winnow.internal.attributes.Column;
import io.winnow.internal.attributes.KeyRanges;
import io.winnow.internal.attributes.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Binds filters to one state of an index, for one thread. */
public final class Matchers {
    private final AttributeStore attributes;
    private final Slots slots;
    private final List<PredicateMatcher> predicates = new ArrayList<>();

    public Matchers(AttributeStore attributes, Slots slots) {
        this.attributes = attributes;
        this.slots = slots;
    }

    /**
     * Binds a filter, and refuses it if it is mistyped. Through a view it must be the view's scope AND the caller's
     * filter, so that the check sees no other documents.
     */
    public Matcher bind(Filter filter) {
        return bind(filter, () -> false);
    }

    /** Like {@link #bind(Filter)}, but gives up when the time is up, and then returns a matcher that passes nothing. */
    public Matcher bind(Filter filter, BooleanSupplier isTimeUp) {
        if (filter == Expression.Constant.TRUE) {
            return slots.visible();
        }
        try {
            var budget = new BindingTimer(isTimeUp);
            List<Expression> parts = ((Expression) filter).conjuncts();
            List<Matcher> scopes = new ArrayList<>();
            Matcher visible = slots.visible();
            if (visible != MatchAll.PASSES) {
                scopes.add(visible);
            }
            for (Expression part : parts) {
                if (part instanceof Expression.Scope scope) {
                    new Binding(budget, scope, null).addConjuncts(scope.part(), scopes);
                }
            }
            var binding = new Binding(budget, null, new TypeCheck(slots.live(), () -> allOf(scopes)));
            List<Matcher> all = new ArrayList<>(scopes);
            for (Expression part : parts) {
                if (!(part instanceof Expression.Scope)) {
                    all.add(binding.bind(part));
                }
            }
            return allOf(all);
        } catch (BindingTimer.Spent _) {
            return anyOf(List.of());
        }
    }

    /** Binds a filter with no check of its types, and for all namespaces. */
    public Matcher bindUnchecked(Filter filter) {
        return new Binding(BindingTimer.unlimited(), null, null).bind((Expression) filter);
    }

    /**
     * Returns the scope of a view of another view, or refuses a mistyped one. Each part of an AND is checked among the
     * documents that pass the rest, so that {@code tenant = 'a' AND open = TRUE} does not depend on others' "open".
     */
    public Filter narrow(Filter scope, Filter narrower) {
        var budget = BindingTimer.unlimited();
        var unchecked = new Binding(budget, null, null);
        List<Expression> parts = ((Expression) narrower).conjuncts();
        for (int i = 0; i < parts.size(); i++) {
            if (parts.get(i) instanceof Expression.Scope) {
                continue;
            }
            int checked = i;
            var check = new TypeCheck(slots.live(), () -> {
                List<Filter> rest = new ArrayList<>(parts);
                rest.set(checked, scope);
                return allOf(List.of(slots.visible(), unchecked.bind((Expression) Filter.allOf(rest))));
            });
            parts.get(i).forEachCondition(condition -> check.require(condition, attributes.columns(condition.name())));
        }
        return narrower == Expression.Constant.TRUE
                ? scope
                : scope.and(Expression.Scope.failingClosed((Expression) narrower));
    }

    /** Binds the parts of one filter: those of a view with its memory of keys, and the caller's with a check. */
    private final class Binding {
        private final BindingTimer budget;
        private final Expression.@Nullable Scope scope;
        private final @Nullable TypeCheck check;

        Binding(BindingTimer budget, Expression.@Nullable Scope scope, @Nullable TypeCheck check) {
            this.budget = budget;
            this.scope = scope;
            this.check = check;
        }

        void addConjuncts(Expression expression, List<Matcher> out) {
            expression.conjuncts().forEach(part -> out.add(bind(part)));
        }

        Matcher bind(Expression expression) {
            return bind(expression, false);
        }

        /** Takes whether an odd number of NOTs are around it. */
        private Matcher bind(Expression expression, boolean isNegated) {
            budget.step();
            return switch (expression) {
                case Expression.Constant constant ->
                    constant == Expression.Constant.TRUE ? MatchAll.PASSES : anyOf(List.of());
                case Expression.IsNull isNull -> new Complement(columns(isNull, !isNegated));
                case Expression.Condition condition -> columns(condition, isNegated);
                case Expression.Not(Expression.IsNull isNull) -> columns(isNull, isNegated);
                case Expression.Not not -> new Complement(bind(not.part(), !isNegated));
                case Expression.Scope inner -> new Binding(budget, inner, null).bind(inner.part());
                case Expression.Ids ids -> new IdsMatcher(ids.ids(), slots);
                case Expression.Text text -> slots.withText(text.field(), text.pattern());
                case Expression.Version one -> new VersionMatcher(one.version(), attributes);
                case Expression.HasVector has -> slots.withVector(has.field());
                case Expression.Keys keys ->
                    scope == null
                            ? KeysMatcher.lookUp(keys.keys(), slots, budget)
                            : new KeysMatcher(keys.keys(), slots);
                case Expression.Opaque opaque -> {
                    predicates.add(new PredicateMatcher(opaque, slots));
                    yield predicates.getLast();
                }
                case Expression.Junction junction -> {
                    List<Matcher> parts = junction.parts().stream()
                            .map(part -> bind(part, isNegated))
                            .toList();
                    yield junction.all() ? allOf(parts) : anyOf(parts);
                }
            };
        }

        private Matcher columns(Expression.Condition condition, boolean isNegated) {
            List<Column> columns = attributes.columns(condition.name());
            if (check != null) {
                check.require(condition, columns);
            }
            var literals = new Literals(condition, scope == null ? null : scope.memo(condition), budget);
            List<Matcher> parts = new ArrayList<>(1);
            for (Column column : columns) {
                if (isNegated
                        && scope != null
                        && scope.excludes(condition, column.kind().type())) {
                    parts.add(new ColumnMatcher(column, KeyRanges.ALL, slots.occupied()));
                    continue;
                }
                // A view keeps its keys from call to call.
                int tagsToRead = scope == null ? literals.tagsToRead(column) : 0;
                if (tagsToRead > TagMatcher.FEW_TAGS) {
                    parts.add(new TagMatcher(column, literals, tagsToRead, slots));
                    continue;
                }
                KeyRanges wanted = literals.keys(column);
                if (wanted.size() > 0) {
                    var matcher = new ColumnMatcher(column, wanted, slots.occupied());
                    parts.add(
                            condition instanceof Expression.Within within
                                    ? new AreaMatcher(matcher, within.area().test())
                                    : matcher);
                }
            }
            return anyOf(parts);
        }
    }

    /** Narrows a matcher to the slots that have a value of an attribute which is not among those seen. */
    public Matcher withUnseen(Matcher matcher, String name, Set<Object> seen) {
        SlotBySlot unseen = new SlotBySlot() {
            @Override
            public boolean matches(int slot) {
                return !seen.containsAll(distinctValues(slot, name));
            }

            @Override
            public double passRate() {
                return 0.9;
            }

            @Override
            public double slotCost() {
                return 40;
            }
        };
        return allOf(List.of(matcher, seen.isEmpty() ? bind(Filter.not(Filter.isNull(name))) : unseen));
    }

    /** Narrows a matcher to the slots that have this very value. A filter's text would match the date that it spells too. */
    public Matcher withValue(Matcher matcher, String name, Object value) {
        Filter filter = switch (value) {
            case GeoPoint point -> Filter.withinRadius(name, point, 0);
            case String _ -> Filter.eq(name, value).and(Filter.isType(name, AttributeType.TEXT));
            default -> Filter.eq(name, value);
        };
        return allOf(List.of(matcher, bindUnchecked(filter)));
    }

    /** Returns a slot's values of an attribute, in a form that is equal where a filter would find them equal. */
    public List<?> distinctValues(int slot, String name) {
        Object value = attributes.get(slot, name);
        return value == null
                ? List.of()
                : Values.elements(value).stream().map(Values::canonical).toList();
    }

    /** Returns the calls of users' predicates so far. */
    public long predicateCalls() {
        long calls = 0;
        for (PredicateMatcher predicate : predicates) {
            calls += predicate.calls();
        }
        return calls;
    }

    /** Joins the tests of one column, so that a chain such as {@code x = 1 OR x = 5} costs what an IN does. */
    private Matcher anyOf(List<Matcher> parts) {
        if (parts.size() == 1) {
            return parts.getFirst();
        }
        List<Matcher> joined = new ArrayList<>();
        Map<Column, List<KeyRanges>> keys = new LinkedHashMap<>();
        for (Matcher part : parts) {
            for (Matcher each : part instanceof AnyOf any ? any.parts() : List.of(part)) {
                if (each instanceof ColumnMatcher one) {
                    keys.computeIfAbsent(one.column(), _ -> new ArrayList<>()).add(one.wanted());
                } else {
                    joined.add(each);
                }
            }
        }
        keys.forEach((column, sets) -> joined.addFirst(new ColumnMatcher(
                column, sets.size() == 1 ? sets.getFirst() : KeyRanges.union(sets), slots.occupied())));
        return joined.size() == 1 ? joined.getFirst() : new AnyOf(joined, slots.live());
    }

    /**
     * Joins ranges of one column, as in {@code x >= 5 AND x < 7}: each alone would pass far more than both.
     * A chain such as {@code x != 1 AND x != 5} becomes one NOT IN.
     */
    private Matcher allOf(List<Matcher> parts) {
        if (parts.size() == 1) {
            return parts.getFirst();
        }
        List<Matcher> joined = new ArrayList<>();
        Map<Column, KeyRanges> ranges = new LinkedHashMap<>();
        List<Matcher> refused = new ArrayList<>();
        for (Matcher part : parts) {
            if (part instanceof ColumnMatcher one
                    && one.wanted().size() == 1
                    && !one.column().kind().isList()) {
                if (ranges.merge(one.column(), one.wanted(), KeyRanges::overlap).size() == 0) {
                    return anyOf(List.of());
                }
            } else if (part instanceof Complement(Matcher inner) && isOfColumns(inner)) {
                refused.add(inner);
            } else if (part != MatchAll.PASSES) {
                joined.add(part);
            }
        }
        if (!refused.isEmpty()) {
            joined.add(new Complement(anyOf(refused)));
        }
        ranges.forEach((column, wanted) -> joined.add(new ColumnMatcher(column, wanted, slots.occupied())));
        return joined.isEmpty()
                ? MatchAll.PASSES
                : joined.size() == 1 ? joined.getFirst() : new AllOf(joined, slots.live());
    }

    private static boolean isOfColumns(Matcher matcher) {
        return matcher instanceof ColumnMatcher
                || (matcher instanceof AnyOf any && any.parts().stream().allMatch(ColumnMatcher.class::isInstance));
    }
}
