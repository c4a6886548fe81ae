package io.winnow.internal.filter;

/** Passes everything, at no cost. */
public enum MatchAll implements Matcher {
    PASSES;

    @Override
    public boolean matches(int slot) {
        return true;
    }

    @Override
    public long matches(int block, long candidates) {
        return candidates;
    }

    @Override
    public double passRate() {
        return 1;
    }

    @Override
    public double slotCost() {
        return 0;
    }

    @Override
    public double blockCost() {
        return 0;
    }
}
