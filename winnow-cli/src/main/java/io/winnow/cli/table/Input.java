package io.winnow.cli.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file to read, perhaps more than once.
 *
 * @param name what messages call it
 * @param format the extension that stands for its format, in lower case and without {@code .gz}
 */
public record Input(Path path, String name, String format) {
    /** The name of standard input on the command line. */
    public static final Path STANDARD = Path.of("-");

    /** About the best that deflate can do. Only files of one repeated value do better. */
    private static final long MAX_COMPRESSION = 1000;

    /** How formats begin, for input that has no extension. */
    private static final Map<String, String> SIGNATURES = Map.of(
            "PAR1", "parquet",
            "ARROW1", "arrow",
            "FEA1", "arrow",
            "\u00ff\u00ff\u00ff\u00ff", "arrow",
            "\u0093NUMPY", "npy",
            "PK\u0003\u0004", "npz",
            "\u0089HDF", "hdf5");

    private static final Pattern SAFETENSORS = Pattern.compile("(?s).{4}\0{4}\\{");
    private static final Pattern JSON = Pattern.compile("(\u00ef\u00bb\u00bf)?\\s*[\\[{]");

    /** Opens a file, or copies standard input or a pipe to one. The format is given, or else told by the name or content. */
    public static Input of(Path path, @Nullable String format) {
        try {
            String name = path.equals(STANDARD) ? "standard input" : path.toString();
            Path file = path;
            if (path.equals(STANDARD)) {
                file = spool(System.in);
            } else if (!Files.isRegularFile(path)) {
                try (InputStream pipe = Files.newInputStream(path)) {
                    file = spool(pipe);
                }
            }
            if (Files.size(file) == 0) {
                throw new InputException(name, "the file is empty");
            }
            String named = format != null ? format.toLowerCase(Locale.ROOT) : extension(path);
            return new Input(file, name, named.isEmpty() ? sniff(file) : named);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns a file's extension in lower case, or the one before it if that is {@code .gz}. */
    public static String extension(Path file) {
        String name =
                String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
        return name.contains(".") ? name.substring(name.lastIndexOf('.') + 1) : "";
    }

    /** Copies a stream to a temporary file, which is deleted when the command ends. */
    static Path spool(InputStream in) throws IOException {
        Path file = Files.createTempFile("winnow-", ".input");
        file.toFile().deleteOnExit();
        try (OutputStream out = Files.newOutputStream(file)) {
            in.transferTo(out);
        }
        return file;
    }

    private static String sniff(Path file) throws IOException {
        try (InputStream in = TextFiles.unzipped(file)) {
            String start = new String(in.readNBytes(256), ISO_8859_1);
            return SIGNATURES.entrySet().stream()
                    .filter(signature -> start.startsWith(signature.getKey()))
                    .map(Map.Entry::getValue)
                    .findAny()
                    .orElse(
                            SAFETENSORS.matcher(start).lookingAt()
                                    ? "safetensors"
                                    : JSON.matcher(start).lookingAt() ? "jsonl" : "txt");
        }
    }

    /** Maps the file, so that its size does not matter to the heap. */
    MemorySegment map(int headerBytes) {
        try (FileChannel channel = FileChannel.open(path)) {
            if (channel.size() < headerBytes) {
                throw new InputException(name, "the file is cut short within its header");
            }
            return channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), Arena.ofAuto());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns more than any part of a sound file of this size takes when it is decompressed. */
    long mostDecodedBytes() {
        return (256L << 20) + MAX_COMPRESSION * path.toFile().length();
    }

    /** Calls a library, and names the file if that fails. */
    <T> T decoding(String formatName, Callable<T> step) {
        try {
            return step.call();
        } catch (InputException e) {
            throw e;
        } catch (Exception | StackOverflowError | OutOfMemoryError e) {
            // A library's own threads hand these on wrapped.
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof StackOverflowError) {
                    throw new InputException(name, "cannot read it as " + formatName + ": it is nested too deeply");
                }
                if (cause instanceof OutOfMemoryError lack) {
                    throw lackOfMemory(formatName, lack);
                }
            }
            throw new InputException(name, "cannot read it as " + formatName, e);
        }
    }

    /** The libraries believe the sizes in a file. The user must not take a large file for a damaged one, though. */
    private InputException lackOfMemory(String formatName, OutOfMemoryError lack) {
        if (MAX_COMPRESSION * path.toFile().length() > Runtime.getRuntime().maxMemory()) {
            throw lack;
        }
        return new InputException(
                name,
                "reading it as " + formatName + " ran out of memory, though it is small, so it is probably damaged;"
                        + " if not, WINNOW_JAVA_OPTS=-Xmx8g sets the heap");
    }
}
