package io.winnow.fuzz;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/**
 * Changes bytes of an index's files and makes their checksums right again, since those would stop nearly every change
 * before any field was read. It knows the files only from docs/format.md.
 */
final class Forgery {
    static final String CHECKPOINT = "winnow.checkpoint";

    /** An edit is a part, a place in it, and four bytes to XOR with. */
    static final int EDIT_BYTES = 1 + Short.BYTES + Integer.BYTES;

    private static final int HEADER = 36;
    private static final int MARKS = 24;
    private static final int FRAME_HEAD = 8;
    private static final int ROWS = 2;
    private static final int COLD_FILE = 7;
    private static final int BLOCK = 4096;

    private final Map<String, ByteBuffer> originals;
    private final List<Part> parts = new ArrayList<>();

    /**
     * Bytes that have checksums of their own.
     *
     * @param places where an edit may begin, which is not deep inside a run of zeros
     */
    private record Part(String file, int[] places, int end, Consumer<ByteBuffer> signer) {}

    /** Takes the files by their names. A stream is a checkpoint. */
    Forgery(Map<String, ByteBuffer> files) {
        this.originals = files;
        addFrames(CHECKPOINT, HEADER);
        files.keySet().stream().filter(name -> name.endsWith(".delta")).forEach(name -> addFrames(name, HEADER));
        files.keySet().stream().filter(name -> name.endsWith(".wal")).forEach(name -> addFrames(name, HEADER + MARKS));
    }

    private void addFrames(String name, int first) {
        ByteBuffer file = originals.get(name).order(LITTLE_ENDIAN);
        for (int next = first; next < file.capacity(); ) {
            int start = next;
            int payload = start + FRAME_HEAD;
            int end = payload + (file.getInt(start) & 0xFFFFFF);
            add(name, payload, end, copy -> copy.putInt(end, frameChecksum(copy, start, end)));
            next = end + Integer.BYTES;
            if (file.getInt(start) >>> 24 == ROWS) {
                int rows = Math.ceilDiv(next, 128) * 128;
                int length = file.getInt(payload) * file.getInt(payload + Integer.BYTES) + 64;
                addBlocks(name, rows, length, rows + length);
                next = rows + length + Math.ceilDiv(length, BLOCK) * Integer.BYTES;
            } else if (file.getInt(start) >>> 24 == COLD_FILE) {
                String cold = "winnow-" + HexFormat.of().toHexDigits(file.getLong(payload)) + ".cold";
                addBlocks(cold, 0, (int) file.getLong(payload + 8), (int) file.getLong(payload + 16) + Long.BYTES);
            }
        }
    }

    private static int frameChecksum(ByteBuffer file, int start, int end) {
        var checksum = new CRC32C();
        checksum.update(file.array(), 16, 2 * Long.BYTES);
        checksum.update(ByteBuffer.allocate(Long.BYTES).order(LITTLE_ENDIAN).putLong(0, start));
        checksum.update(file.array(), start, end - start);
        return (int) checksum.getValue();
    }

    private void addBlocks(String name, int start, int length, int checksums) {
        add(name, start, start + length, copy -> {
            for (int block = 0; block * BLOCK < length; block++) {
                var checksum = new CRC32C();
                checksum.update(copy.array(), start + block * BLOCK, Math.min(BLOCK, length - block * BLOCK));
                copy.putInt(checksums + block * Integer.BYTES, (int) checksum.getValue());
            }
        });
    }

    private void add(String name, int start, int end, Consumer<ByteBuffer> signer) {
        byte[] bytes = originals.get(name).array();
        int[] places = IntStream.range(start, end)
                .filter(at -> IntStream.range(Math.max(start, at - 12), Math.min(end, at + 8))
                        .anyMatch(near -> bytes[near] != 0))
                .toArray();
        // A long part is there several times, so that each of its fields has about the same chance as any other.
        for (int from = 0; from < places.length; from += Math.max(256, places.length / 16)) {
            parts.add(new Part(name, places, end, signer));
        }
    }

    /** Returns copies of the files with these edits. */
    Map<String, ByteBuffer> apply(ByteBuffer edits) {
        Map<String, ByteBuffer> files = copies();
        while (edits.remaining() >= EDIT_BYTES) {
            int choice = Byte.toUnsignedInt(edits.get());
            int place = edits.getChar();
            Part part = parts.get((choice + 256 * (place >> 14)) % parts.size());
            edit(files, part, part.places[place % part.places.length], edits.getInt());
        }
        return files;
    }

    /** Returns, for each place that has these bytes, copies of the files in which a bit of the first one is changed. */
    List<Map<String, ByteBuffer>> withEachChanged(byte[] bytes) {
        List<Map<String, ByteBuffer>> forgeries = new ArrayList<>();
        for (Part part : new LinkedHashSet<>(parts)) {
            byte[] file = originals.get(part.file).array();
            for (int at : part.places) {
                if (Arrays.equals(file, at, Math.min(part.end, at + bytes.length), bytes, 0, bytes.length)) {
                    forgeries.add(copies());
                    edit(forgeries.getLast(), part, at, 0x1000_0000);
                }
            }
        }
        return forgeries;
    }

    private Map<String, ByteBuffer> copies() {
        Map<String, ByteBuffer> files = new TreeMap<>();
        originals.forEach((name, file) ->
                files.put(name, ByteBuffer.wrap(file.array().clone()).order(LITTLE_ENDIAN)));
        return files;
    }

    /** The highest bits go to the first byte. */
    private static void edit(Map<String, ByteBuffer> files, Part part, int start, int bits) {
        ByteBuffer file = files.get(part.file);
        for (int at = start; at < Math.min(part.end, start + Integer.BYTES); at++) {
            file.put(at, (byte) (file.get(at) ^ (bits >> (24 - 8 * (at - start)))));
        }
        part.signer.accept(file);
    }
}
