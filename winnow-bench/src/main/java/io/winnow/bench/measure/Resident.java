package io.winnow.bench.measure;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.winnow.VectorIndex;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import javax.management.JMException;
import javax.management.ObjectName;

/** The memory that this process really holds, as Linux and the JVM count it. */
public final class Resident {
    /** The JVM frees its compiler's scratch every five seconds. */
    private static final int SECONDS_TO_REST = 7;

    private Resident() {}

    /** Returns the live heap, plus what is resident outside the heap. The heap must be touched from the start. */
    public static long bytes() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        memory.gc();
        returnFreedMemory();
        return outsideHeap() + memory.getHeapMemoryUsage().getUsed();
    }

    /** The C library keeps freed blocks of up to 32 MB, which would hide what closing an index gives back. */
    private static void returnFreedMemory() {
        try {
            var commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
            ManagementFactory.getPlatformMBeanServer().invoke(commands, "systemTrimNativeHeap", null, null);
        } catch (JMException e) {
            throw new IllegalStateException(e);
        }
    }

    static long outsideHeap() {
        try {
            return 1024 * Traffic.field("/proc/self/status", "RssAnon")
                    - ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getCommitted();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Returns the live heap, plus what the C library has handed out, at its least in the next seconds. That leaves out
     * the compiler's scratch and the blocks that the library keeps, each of which is a third of a small index.
     */
    public static long atRest() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        long least = Long.MAX_VALUE;
        for (int second = 0; second < SECONDS_TO_REST; second++) {
            LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
            least = Math.min(least, allocated());
        }
        memory.gc();
        return least + memory.getHeapMemoryUsage().getUsed();
    }

    /** Asks glibc's mallinfo2, whose fifth field is the bytes in mappings of their own, and its eighth the others. */
    @SuppressWarnings("restricted")
    private static long allocated() {
        Linker linker = Linker.nativeLinker();
        MethodHandle mallinfo = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("mallinfo2"),
                FunctionDescriptor.of(MemoryLayout.structLayout(MemoryLayout.sequenceLayout(10, JAVA_LONG))));
        try (Arena arena = Arena.ofConfined()) {
            var fields = (MemorySegment) mallinfo.invoke(arena);
            return fields.getAtIndex(JAVA_LONG, 4) + fields.getAtIndex(JAVA_LONG, 7);
        } catch (Throwable failure) {
            throw new IllegalStateException(failure);
        }
    }

    /** Closes an index, and returns the memory that came back. */
    public static long freedByClosing(VectorIndex index) {
        long before = atRest();
        index.close();
        return before - atRest();
    }
}
