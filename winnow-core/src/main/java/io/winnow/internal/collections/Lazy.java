package io.winnow.internal.collections;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that is loaded when it is first used. A load that fails is tried again. Any thread may use it. */
public final class Lazy<T> {
    private final Supplier<T> loader;
    private volatile @Nullable T value;

    /** The loader runs at the first {@link #get}. */
    public Lazy(Supplier<T> loader) {
        this.loader = loader;
    }

    /** Returns one that is loaded already. */
    public static <T> Lazy<T> of(T value) {
        var lazy = new Lazy<>(() -> value);
        lazy.value = value;
        return lazy;
    }

    public T get() {
        T known = value;
        return known == null ? load() : known;
    }

    private synchronized T load() {
        T known = value;
        if (known == null) {
            known = loader.get();
            value = known;
        }
        return known;
    }

    public @Nullable T ifLoaded() {
        return value;
    }
}
