package io.winnow.internal.persist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.winnow.CorruptIndexException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogTest {
    @TempDir
    Path path;

    private LockedDirectory directory;
    private IndexFiles files;
    private Log log;

    @BeforeEach
    void create() {
        directory = LockedDirectory.lock(path, new LocalDisk());
        files = directory.files();
        directory.replace(sink -> sink.putInt(0));
        resume();
    }

    @AfterEach
    void close() {
        log.close();
        directory.close();
    }

    @Test
    void batchesOfAnySizeComeBackAcrossFiles() {
        var written = new ArrayList<String>();
        for (int size : new int[] {0, 1, 65_535, 65_536, 65_537, 0, 200_000, 2}) {
            written.add("0123456789".repeat(20_000).substring(0, size));
            commit(written.getLast());
            if (size % 2 == 1) {
                log.rotate();
            }
        }
        assertThat(batches()).isEqualTo(written);
    }

    @Test
    void damageToAcknowledgedBatchesIsAnError() throws IOException {
        commit("first");
        commit("second");
        log.rotate();
        commit("last");
        for (Path file : List.of(files.log(1), files.log(2))) {
            byte[] whole = Files.readAllBytes(file);
            for (int at = 0; at < whole.length; at++) {
                Files.write(file, Arrays.copyOf(whole, at));
                assertThatThrownBy(this::batches, "cut at %d", at).isInstanceOf(CorruptIndexException.class);
                byte[] changed = whole.clone();
                changed[at] ^= 0x10;
                Files.write(file, changed);
                if (at >= Stamp.BYTES && at < DurableLength.HEADER_BYTES) {
                    assertThat(batches()).as("a torn mark").containsExactly("first", "second", "last");
                } else {
                    assertThatThrownBy(this::batches, "byte %d", at).isInstanceOf(CorruptIndexException.class);
                }
            }
            Files.delete(file);
            assertThatThrownBy(this::batches).hasMessageContaining(file + " is missing");
            Files.write(file, whole);
        }
    }

    @Test
    void aTornEndIsDroppedAndWrittenOver() throws IOException {
        commit("kept");
        int acknowledged = (int) Files.size(files.log(1));
        append("never synced");
        byte[] whole = Files.readAllBytes(files.log(1));
        for (int at = acknowledged; at < whole.length; at++) {
            byte[] changed = whole.clone();
            changed[at] ^= 1;
            for (byte[] torn : List.of(changed, Arrays.copyOf(whole, at))) {
                Files.write(files.log(1), torn);
                assertThat(batches()).containsExactly("kept");
            }
        }
        log.close();
        resume();
        commit("new");
        assertThat(batches()).containsExactly("kept", "new");
    }

    @Test
    void aReaderKeepsItsFilesThroughACheckpoint() {
        commit("early");
        try (SavedIndex saved = SavedIndex.open(files)) {
            commit("late");
            directory.checkpoint(log.rotate(), sink -> sink.putInt(2));
            assertThat(files.log(1)).doesNotExist();
            assertThat(batchesOf(saved)).containsExactly("early");
        }
        assertThat(batches()).isEmpty();
    }

    @Test
    void aReaderLeavesOutABatchThatIsTakenBackUnderIt() throws IOException {
        commit("kept");
        byte[] before = Files.readAllBytes(files.log(1));
        append("taken back");
        try (SavedIndex saved = SavedIndex.open(files)) {
            Files.write(files.log(1), before);
            assertThat(batchesOf(saved)).containsExactly("kept");
        }
    }

    @Test
    void anOlderCheckpointOrAnotherIndexsLogIsNoticed(@TempDir Path otherPath) throws IOException {
        byte[] older = Files.readAllBytes(files.checkpoint());
        directory.checkpoint(log.rotate(), sink -> sink.putInt(1));
        Files.write(files.checkpoint(), older);
        assertThatThrownBy(this::batches).hasMessageContaining("winnow-1.wal is missing");

        try (var other = LockedDirectory.lock(otherPath, new LocalDisk())) {
            other.replace(sink -> sink.putInt(0));
            Files.copy(other.files().log(1), files.log(1));
        }
        assertThatThrownBy(this::batches).hasMessageContaining("does not belong");
    }

    private void resume() {
        try (SavedIndex saved = SavedIndex.open(files)) {
            log = directory.resume(saved);
        }
    }

    private void append(String batch) {
        MemorySegment bytes = MemorySegment.ofArray(batch.getBytes(UTF_8));
        log.append(List.of(bytes.asSlice(0, batch.length() / 3), bytes.asSlice(batch.length() / 3)));
    }

    private void commit(String batch) {
        append(batch);
        log.sync();
    }

    private List<String> batches() {
        try (SavedIndex saved = SavedIndex.open(files)) {
            return batchesOf(saved);
        }
    }

    private static List<String> batchesOf(SavedIndex saved) {
        return LoggedBatches.of(saved).stream()
                .map(batch -> new String(batch, UTF_8))
                .toList();
    }
}
