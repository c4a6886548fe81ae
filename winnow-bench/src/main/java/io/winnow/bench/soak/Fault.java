package io.winnow.bench.soak;

import java.util.function.Supplier;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** The index did not do what it promises. */
final class Fault extends RuntimeException {
    Fault(String message) {
        super(message);
    }

    static void unless(boolean holds, Supplier<String> message) {
        if (!holds) {
            throw new Fault(message.get());
        }
    }

    /** Makes an exception on any thread end the process. So does a warning, which is how the upkeep tells of its own. */
    @SuppressWarnings("SystemExitOutsideMain")
    static void haltOnAny() {
        Thread.setDefaultUncaughtExceptionHandler((_, fault) -> {
            fault.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        Logger.getLogger("").addHandler(new Handler() {
            @Override
            public void publish(LogRecord entry) {
                if (entry.getLevel().intValue() >= Level.WARNING.intValue()) {
                    Runtime.getRuntime().halt(1);
                }
            }

            @Override
            public void flush() {}

            @Override
            public void close() {}
        });
    }
}
