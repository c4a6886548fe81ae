package io.winnow.bench.soak;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** A thread that does something this many times a second, at random moments, until it is stopped. */
final class Paced {
    interface Action {
        void run() throws Exception;
    }

    private final CountDownLatch stopped = new CountDownLatch(1);
    private final Thread thread;

    Paced(String name, double timesPerSecond, Action action) {
        thread = Thread.ofPlatform().name(name).daemon().start(() -> {
            try {
                do {
                    action.run();
                } while (!stopped.await(
                        (long) ThreadLocalRandom.current().nextDouble(2e9 / timesPerSecond), TimeUnit.NANOSECONDS));
            } catch (Exception e) {
                throw new IllegalStateException(name + " failed", e);
            }
        });
    }

    void stop() throws InterruptedException {
        stopped.countDown();
        thread.join();
    }
}
