package io.winnow.internal.persist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.winnow.CorruptIndexException;
import io.winnow.internal.memory.Rows;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BlockGuardTest {
    private static final int BLOCKS = 3;
    private static final int LENGTH = BLOCKS * Format.BLOCK;

    @Test
    void aChangeWaitsForTheFirstUseOfItsBlock(@TempDir Path folder) throws IOException {
        ByteBuffer bytes = Format.buffer(LENGTH + BLOCKS * Integer.BYTES);
        // The last block has a wrong checksum.
        int ofZeros = Format.checksum(new byte[Format.BLOCK], 0, Format.BLOCK);
        bytes.putInt(LENGTH, ofZeros).putInt(LENGTH + Integer.BYTES, ofZeros);
        Path path = Files.write(folder.resolve("rows"), bytes.array());
        try (Arena arena = Arena.ofShared()) {
            MemorySegment file = InputFile.map(path, bytes.capacity(), Mapping.PRIVATE, arena);
            MemorySegment border = file.asSlice(Format.BLOCK - 2 * Integer.BYTES, 4 * Integer.BYTES);
            var guard = new BlockGuard(file, 0, LENGTH, LENGTH, "rows");

            guard.verify(0, 1);
            guard.write(Format.BLOCK - 2 * Integer.BYTES, new int[] {1, 2, 3, 4});
            guard.write(Format.BLOCK + Integer.BYTES, new int[] {5});
            guard.write(2 * Format.BLOCK, new int[] {6});
            assertThat(border.toArray(Rows.INT)).containsExactly(1, 2, 0, 0);

            guard.verify(Format.BLOCK, 1);
            assertThat(border.toArray(Rows.INT)).containsExactly(1, 2, 3, 5);
            assertThatThrownBy(() -> guard.verify(2 * Format.BLOCK, 1)).isInstanceOf(CorruptIndexException.class);
        }
    }
}
