package io.winnow.valkey.index;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** A checksum of a row of values. Two CRCs with different polynomials make one of 64 bits, at the speed of memory. */
final class Digest {
    private static final int MISSING = -1;

    private final CRC32 high = new CRC32();
    private final CRC32C low = new CRC32C();
    private long lengths;

    Digest add(@Nullable String value) {
        // An odd multiplier keeps the lengths in order, so that bytes cannot pass unnoticed from one value to the next.
        lengths = (lengths + (value == null ? MISSING : value.length()) + 2) * 0x9E37_79B9_7F4A_7C15L;
        if (value != null) {
            byte[] bytes = value.getBytes(ISO_8859_1);
            high.update(bytes);
            low.update(bytes);
        }
        return this;
    }

    long value() {
        return (high.getValue() << Integer.SIZE | low.getValue()) ^ lengths;
    }
}
