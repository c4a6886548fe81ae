package io.winnow.cli.table;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** Turns files into text. A byte-order mark wins over the encoding given, and bytes that do not fit are an error. */
public final class TextFiles {
    private TextFiles() {}

    /** Returns the lines of a small file. */
    public static List<String> lines(Path file, Charset encoding) {
        return lines(Input.of(file, "txt"), encoding, Integer.MAX_VALUE);
    }

    static List<String> lines(Input file, Charset encoding, int most) {
        List<String> first = new ArrayList<>();
        try (var lines = new Lines(file, encoding)) {
            for (String line; first.size() < most && (line = lines.next()) != null; ) {
                first.add(line);
            }
        }
        return first;
    }

    /** The lines of a file, one at a time. */
    static final class Lines implements AutoCloseable {
        private final Input file;
        private final Charset encoding;
        private final BufferedReader text;

        Lines(Input file, Charset encoding) {
            this.file = file;
            this.encoding = encoding;
            try {
                text = open(file, encoding);
            } catch (IOException e) {
                throw failure(file, encoding, e);
            }
        }

        @Nullable
        String next() {
            try {
                return text.readLine();
            } catch (IOException e) {
                throw failure(file, encoding, e);
            }
        }

        @Override
        public void close() {
            try {
                text.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    static BufferedReader open(Input file, Charset encoding) throws IOException {
        BOMInputStream bytes = bytes(file);
        return new BufferedReader(
                new InputStreamReader(bytes, charset(bytes, encoding).newDecoder()), 1 << 16);
    }

    /** Returns the exception that tells a user why reading failed. */
    static RuntimeException failure(Input file, Charset encoding, IOException cause) {
        if (cause instanceof FileSystemException) {
            return new UncheckedIOException(cause);
        }
        if (!(cause instanceof CharacterCodingException)) {
            return new InputException(file.name(), "cannot read it", cause);
        }
        // The decoder reads ahead, so the line has to be looked for.
        try (BOMInputStream bytes = bytes(file);
                BufferedReader lenient = new BufferedReader(new InputStreamReader(bytes, charset(bytes, encoding)))) {
            long line = 1
                    + lenient.lines()
                            .takeWhile(text -> text.indexOf('\ufffd') < 0)
                            .count();
            return new InputException(
                    Location.line(file.name(), line),
                    "this is not " + charset(bytes, encoding)
                            + " text; save it as UTF-8, or name its encoding, as in --encoding windows-1252");
        } catch (IOException e) {
            return new UncheckedIOException(e);
        }
    }

    /** Opens a file, and unpacks it if it begins as gzip does. */
    static InputStream unzipped(Path file) throws IOException {
        var bytes = new BufferedInputStream(Files.newInputStream(file));
        bytes.mark(Short.BYTES);
        boolean isZipped = (bytes.read() | (bytes.read() << Byte.SIZE)) == GZIPInputStream.GZIP_MAGIC;
        bytes.reset();
        return isZipped ? new GZIPInputStream(bytes, 1 << 16) : bytes;
    }

    private static BOMInputStream bytes(Input file) throws IOException {
        return BOMInputStream.builder()
                .setInputStream(unzipped(file.path()))
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get();
    }

    private static Charset charset(BOMInputStream bytes, Charset otherwise) throws IOException {
        return bytes.hasBOM() ? Charset.forName(bytes.getBOMCharsetName()) : otherwise;
    }
}
