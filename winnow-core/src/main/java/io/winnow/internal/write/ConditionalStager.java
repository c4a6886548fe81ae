package io.winnow.internal.write;

import io.winnow.Attributes;
import io.winnow.ConflictException;
import io.winnow.Filter;
import io.winnow.internal.collections.IntList;
import io.winnow.internal.filter.Matcher;
import io.winnow.internal.filter.Slots;
import io.winnow.internal.state.Snapshot;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Stages a batch that has {@link Rule}s: conditional writes, and writes by filter. It evaluates each rule, and leaves
 * only plain writes in the batch. So the log holds no filter, and a put that does not apply takes no slot.
 *
 * <p>A rule must see the writes before it. So plain writes are gathered until a rule could depend on one, and are then
 * staged.
 */
final class ConditionalStager {
    private static final int MAX_BOUND = 16;

    private final Changes given;
    private final Filter scope;
    private final BiFunction<Snapshot, Changes, Stager.Staged> stager;
    private final Changes decided;
    private final Changes gathered;

    /** The ids and keys that the gathered writes name. */
    private final Set<Object> named = new HashSet<>();

    /** Whether a gathered put may take an id that is not known yet. */
    private boolean takesNewIds;

    /** Whether the gathered writes go beyond those {@link #named}. */
    private boolean touchesOthers;

    /** The conditions that are bound to the state, within the scope. Many writes often share one. */
    private final IdentityHashMap<Filter, Matcher> bound = new IdentityHashMap<>();

    private Snapshot state;
    private int applied;

    private ConditionalStager(
            Snapshot state, Changes given, Filter scope, BiFunction<Snapshot, Changes, Stager.Staged> stager) {
        this.state = state.in(given.namespace());
        this.given = given;
        this.scope = scope;
        this.stager = stager;
        this.decided = given.emptyLike();
        this.gathered = given.emptyLike();
    }

    /** Returns a state that the caller holds. The stager is given plain writes, and a state that it does not take over. */
    static Stager.Staged stage(
            Snapshot before, Changes changes, Filter scope, BiFunction<Snapshot, Changes, Stager.Staged> stager) {
        var conditional = new ConditionalStager(before.retain(), changes, scope, stager);
        try (Changes _ = conditional.decided;
                Changes _ = conditional.gathered) {
            conditional.run();
            NamespaceEditor.requireWithinQuota(changes.namespace(), before, conditional.state);
            return new Stager.Staged(conditional.state.in(before.namespace()), conditional.applied);
        } catch (Throwable failure) {
            conditional.state.close();
            throw failure;
        }
    }

    private void run() {
        int lastRule = given.rules().lastKey();
        for (int i = 0; i < given.size(); i++) {
            Rule rule = given.rules().get(i);
            if (i > lastRule) {
                gathered.addFrom(given, i);
            } else if (rule == null) {
                keep(i, given.get(i));
            } else {
                decide(i, given.get(i), rule);
            }
        }
        catchUp();
        given.close();
        for (int i = 0; i < decided.size(); i++) {
            given.addFrom(decided, i);
        }
    }

    private void decide(int index, Change change, Rule rule) {
        switch (rule.kind()) {
            case IF_ABSENT -> {
                if (targets(change).length == 0) {
                    keep(index, change);
                }
            }
            case IF_PASSES -> {
                int[] slots = targets(change);
                Matcher condition = bind(rule.filter());
                if (slots.length > 0 && Arrays.stream(slots).allMatch(condition::matches)) {
                    if (change.operation() == Change.Operation.PUT) {
                        keep(index, change);
                    } else {
                        amend(slots[0], change, rule);
                        named.add(state.idOf(slots[0]));
                    }
                }
            }
            case FOR_EACH -> {
                IntList slots = matches(rule);
                for (int i = 0; i < slots.size(); i++) {
                    amend(slots.get(i), change, rule);
                    touchesOthers = true;
                }
            }
            case REQUIRED -> {
                if (matches(rule).size() == 0) {
                    throw new ConflictException("the batch requires a document that passes " + rule.filter());
                }
            }
        }
    }

    private Matcher bind(Filter condition) {
        if (bound.size() > MAX_BOUND) {
            bound.clear();
        }
        return bound.computeIfAbsent(condition, _ -> state.matchers().bind(scope.and(condition)));
    }

    private void keep(int index, Change change) {
        gathered.addFrom(given, index);
        if (change.hasId()) {
            named.add(change.id());
        }
        if (change.key() != null) {
            named.add(ByteBuffer.wrap(change.key()));
        }
        takesNewIds |= !change.hasId() && change.operation() == Change.Operation.PUT;
    }

    private void amend(int slot, Change change, Rule rule) {
        Attributes attributes = change.operation() == Change.Operation.DELETE
                ? Attributes.none()
                : rule.patched(state.attributes().get(slot), change.attributes());
        gathered.add(Change.of(change.operation(), state.idOf(slot), attributes));
    }

    private IntList matches(Rule rule) {
        catchUp();
        return state.select(scope.and(rule.filter()));
    }

    /** Returns the slots in scope that have a write's id or its key, after the writes before it. */
    private int[] targets(Change change) {
        int[] slots = slotsOf(change);
        if (touchesOthers
                || (change.hasId()
                        && (named.contains(change.id()) || (takesNewIds && state.slotOf(change.id()) == Slots.NONE)))
                || (change.key() != null && named.contains(ByteBuffer.wrap(change.key())))
                || Arrays.stream(slots).anyMatch(this::isNamed)) {
            catchUp();
            slots = slotsOf(change);
        }
        Matcher inScope = bind(Filter.all());
        return Arrays.stream(slots)
                .filter(slot -> slot != Slots.NONE && inScope.matches(slot))
                .toArray();
    }

    private int[] slotsOf(Change change) {
        byte[] key = change.key();
        return new int[] {
            change.hasId() ? state.slotOf(change.id()) : Slots.NONE,
            key == null ? Slots.NONE : state.slotOf(key, state.keyTable())
        };
    }

    private boolean isNamed(int slot) {
        if (slot == Slots.NONE) {
            return false;
        }
        String key = state.keyOf(slot);
        return named.contains(state.idOf(slot))
                || (key != null && named.contains(ByteBuffer.wrap(key.getBytes(StandardCharsets.UTF_8))));
    }

    /** Stages the gathered writes. */
    private void catchUp() {
        if (gathered.size() > 0) {
            Stager.Staged staged = stager.apply(state, gathered);
            state.close();
            state = staged.snapshot().in(given.namespace());
            bound.clear();
            applied += staged.applied();
            for (int i = 0; i < gathered.size(); i++) {
                decided.addFrom(gathered, i);
            }
            gathered.close();
        }
        named.clear();
        takesNewIds = false;
        touchesOthers = false;
    }
}
