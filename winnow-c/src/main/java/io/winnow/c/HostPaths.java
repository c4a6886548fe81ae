package io.winnow.c;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.foreign.Arena;
import java.net.URI;
import java.nio.file.Path;
import java.util.HexFormat;

/** Paths as the host means them: any bytes, and relative to where the process is now, not where the JVM started. */
final class HostPaths {
    private static final int PATH_MAX = 4096;

    private HostPaths() {}

    /** Returns the absolute path that a C string names. */
    static Path at(long address) {
        String name = new String(Memory.bytesBeforeZero(address), ISO_8859_1);
        Failure.require(!name.isEmpty(), "the path is empty");
        String absolute = name.startsWith("/") ? name : currentDirectory() + "/" + name;
        // The escapes of a file URI are the only way to give Java a name that its encoding cannot spell.
        String escaped = HexFormat.of().withPrefix("%").formatHex(absolute.getBytes(ISO_8859_1));
        return Path.of(URI.create("file://" + escaped.replaceAll("(%2f)++", "/")));
    }

    private static String currentDirectory() {
        try (Arena arena = Arena.ofConfined()) {
            long buffer = arena.allocate(PATH_MAX).address();
            if (Callbacks.word(Helper.GET_CWD.address(), buffer, PATH_MAX, 0, 0, 0) == 0) {
                throw new Failure(Failure.RUNTIME, "the current directory is gone, or its path is too long");
            }
            return new String(Memory.bytesBeforeZero(buffer), ISO_8859_1);
        }
    }
}
