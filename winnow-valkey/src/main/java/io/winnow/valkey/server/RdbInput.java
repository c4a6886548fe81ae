package io.winnow.valkey.server;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The module's part of an RDB file that is being loaded. A short read throws, which fails the load. */
public interface RdbInput {
    long number();

    byte[] bytes();

    /** Returns the next item of a list as saving.c writes it, or null at its end. */
    default byte @Nullable [] item() {
        return number() == 0 ? null : bytes();
    }

    /** Reads a list to its end. */
    default void forEachItem(Consumer<byte[]> action) {
        for (byte[] item; (item = item()) != null; ) {
            action.accept(item);
        }
    }

    /** Reads from the server's {@code ValkeyModuleIO}. */
    record OfServer(long io) implements RdbInput {
        @Override
        public long number() {
            long number = Api.LoadUnsigned.call(io);
            requireRead();
            return number;
        }

        @Override
        public byte[] bytes() {
            long buffer = Api.LoadStringBuffer.call(io, Native.OUT);
            requireRead();
            try {
                return Native.bytes(buffer, Native.word(Native.OUT));
            } finally {
                Api.Free.call(buffer);
            }
        }

        private void requireRead() {
            CommandError.require((int) Api.IsIOError.call(io) == 0, "the RDB file ends early, or is damaged");
        }
    }
}
