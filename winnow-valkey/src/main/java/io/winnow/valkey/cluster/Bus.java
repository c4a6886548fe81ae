package io.winnow.valkey.cluster;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Messages of any size between nodes. The link is shared with failure detection, so a message goes in small fragments,
 * and only this many bytes may be unacknowledged: a ping never waits behind more than that.
 */
final class Bus {
    static final int LARGEST_MESSAGE = 256 << 20;

    private static final int FRAGMENT = 32 << 10;
    private static final int WINDOW = 256 << 10;
    private static final long LARGEST_QUEUE = 512 << 20;
    private static final long ACKNOWLEDGEMENT_TIMEOUT_NANOS = 2_000_000_000L;

    /** A fragment's first byte. The rest of its header is the message's length and the fragment's offset. */
    private static final byte DATA = 1;

    private static final byte DATA_TO_ACKNOWLEDGE = 2;
    private static final byte ACKNOWLEDGEMENT = 3;
    private static final int HEADER = 1 + 2 * Integer.BYTES;

    /** Takes the bytes to send to a node, and returns whether it has a link. */
    private final BiPredicate<String, byte[]> transport;

    private final BiConsumer<String, byte[]> receiver;
    private final Map<String, Link> links = new HashMap<>();

    private static final class Link {
        final Deque<ByteBuffer> outgoing = new ArrayDeque<>();
        ByteArrayOutputStream incoming = new ByteArrayOutputStream();
        long queued;

        /** Bytes sent since an acknowledgement was last asked for, and how many of those are awaited. */
        int unasked;

        int awaited;
        long askedAt;

        /** Returns the message if this fragment completes it. */
        byte @Nullable [] assemble(byte[] fragment) {
            int length = ByteBuffer.wrap(fragment).getInt(1);
            int offset = ByteBuffer.wrap(fragment).getInt(1 + Integer.BYTES);
            long end = (long) offset + fragment.length - HEADER;
            if (offset == 0) {
                incoming.reset();
            }
            boolean fits = offset == incoming.size() && end <= length && length <= LARGEST_MESSAGE;
            if (fits) {
                incoming.write(fragment, HEADER, fragment.length - HEADER);
            }
            if (fits && end < length) {
                return null;
            }
            byte[] message = fits ? incoming.toByteArray() : null;
            incoming = new ByteArrayOutputStream();
            return message;
        }
    }

    Bus(BiPredicate<String, byte[]> transport, BiConsumer<String, byte[]> receiver) {
        this.transport = transport;
        this.receiver = receiver;
    }

    /** Returns false if the message is known not to arrive. */
    boolean send(String node, byte[] message) {
        Link link = links.computeIfAbsent(node, _ -> new Link());
        if (message.length > LARGEST_MESSAGE || link.queued + message.length > LARGEST_QUEUE) {
            return false;
        }
        link.outgoing.add(ByteBuffer.wrap(message));
        link.queued += message.length;
        return flush(node, link);
    }

    private boolean flush(String node, Link link) {
        while (!link.outgoing.isEmpty() && link.awaited < 2) {
            ByteBuffer message = link.outgoing.getFirst();
            int length = Math.min(FRAGMENT, message.remaining());
            link.unasked += length;
            boolean asks = link.unasked >= WINDOW / 2;
            ByteBuffer fragment = ByteBuffer.allocate(HEADER + length)
                    .put(asks ? DATA_TO_ACKNOWLEDGE : DATA)
                    .putInt(message.limit())
                    .putInt(message.position());
            message.get(fragment.array(), HEADER, length);
            if (!transport.test(node, fragment.array())) {
                links.remove(node);
                return false;
            }
            link.queued -= length;
            if (!message.hasRemaining()) {
                link.outgoing.removeFirst();
            }
            if (asks) {
                link.unasked = 0;
                link.awaited++;
                link.askedAt = System.nanoTime();
            }
        }
        return true;
    }

    /** Drops whatever is malformed, or follows a fragment that was lost. */
    void receive(String node, byte[] fragment) {
        Link link = links.computeIfAbsent(node, _ -> new Link());
        if (fragment.length == 1 && fragment[0] == ACKNOWLEDGEMENT) {
            link.awaited = Math.max(0, link.awaited - 1);
            flush(node, link);
        } else if (fragment.length > HEADER && (fragment[0] == DATA || fragment[0] == DATA_TO_ACKNOWLEDGE)) {
            if (fragment[0] == DATA_TO_ACKNOWLEDGE) {
                var _ = transport.test(node, new byte[] {ACKNOWLEDGEMENT});
            }
            byte[] message = link.assemble(fragment);
            if (message != null) {
                receiver.accept(node, message);
            }
        }
    }

    /** An acknowledgement is lost when a link is made anew. */
    void tick() {
        Map.copyOf(links).forEach((node, link) -> {
            if (link.awaited > 0 && System.nanoTime() - link.askedAt > ACKNOWLEDGEMENT_TIMEOUT_NANOS) {
                link.awaited--;
                link.askedAt = System.nanoTime();
                flush(node, link);
            }
        });
    }
}
