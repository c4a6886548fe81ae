package io.winnow.internal.persist;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps a directory to one writer. The lock ends with its process.
 *
 * <p>POSIX drops a process's lock when the process closes any descriptor of that file. That can happen in two ways:
 *
 * <ul>
 * <li>A second writer in this JVM opens the file, is refused and closes it. To prevent that, a writer first takes a
 * shared lock on another file, which the JVM grants only once, whatever the class loader or the spelling of the path.
 * <li>The program reads the files of its own directory. So the writer also puts its <em>signature</em> in the file. A
 * second writer that gets the lock still gives way if the signer is running. A writer that finds its signature gone
 * acknowledges no more writes.
 * </ul>
 */
final class DirectoryLock implements Closeable {
    private static final int MAX_SIGNATURE_BYTES = 256;

    private static final Pattern SIGNATURE =
            Pattern.compile("(?<file>.*)\n(?<pid>[0-9]{1,18})\n(?<start>[0-9]{1,18})\n(?<random>.+)\n?");

    /** Processes work out each other's start from the time of the boot, which moves a little as the clock is set. */
    private static final long START_TOLERANCE_MILLIS = 2000;

    private final IndexFiles files;
    private final OpenFile inJvm;
    private final OpenFile inSystem;

    /** Which file the lock's name stood for. A signature that was copied along with a directory names another. */
    private final String identity;

    private final String signature;
    private boolean isLost;

    private DirectoryLock(IndexFiles files, OpenFile inJvm, OpenFile inSystem) throws IOException {
        this.files = files;
        this.inJvm = inJvm;
        this.inSystem = inSystem;
        this.identity = identityOf(files.lock());
        ProcessHandle self = ProcessHandle.current();
        long random = ThreadLocalRandom.current().nextLong();
        this.signature = String.join(
                "\n", identity, Long.toString(self.pid()), Long.toString(startOf(self)), Long.toHexString(random));
    }

    static DirectoryLock acquire(IndexFiles files) throws IOException {
        OpenFile inJvm = lock(files, files.jvmLock(), true);
        OpenFile inSystem = null;
        try {
            inSystem = lock(files, files.lock(), false);
            var lock = new DirectoryLock(files, inJvm, inSystem);
            lock.sign();
            return lock;
        } catch (IOException | RuntimeException failure) {
            try (inJvm;
                    var _ = inSystem) {
                throw failure;
            }
        }
    }

    private static OpenFile lock(IndexFiles files, Path path, boolean shared) throws IOException {
        var file = OpenFile.open(path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
        FileLock lock = null;
        String holder = "another process";
        try {
            lock = file.channel().tryLock(0, Long.MAX_VALUE, shared);
        } catch (OverlappingFileLockException _) {
            holder = "this process";
        } finally {
            if (lock == null) {
                file.close();
            }
        }
        if (lock == null) {
            throw locked(files, holder);
        }
        return file;
    }

    private static UncheckedIOException locked(IndexFiles files, String holder) {
        return Format.refused(
                "the index in " + files.directory() + " is locked: " + holder + " already has it open for writing");
    }

    static String identityOf(Path file) throws IOException {
        return String.valueOf(
                Files.readAttributes(file, BasicFileAttributes.class).fileKey());
    }

    private static long startOf(ProcessHandle process) {
        return process.info().startInstant().map(Instant::toEpochMilli).orElse(0L);
    }

    private void sign() throws IOException {
        if (isOfRunningProcess(readSignature())) {
            throw locked(files, "another process");
        }
        inSystem.truncate(0);
        byte[] bytes = signature.getBytes(UTF_8);
        inSystem.write(0, bytes, 0, bytes.length);
    }

    private String readSignature() throws IOException {
        byte[] bytes = new byte[MAX_SIGNATURE_BYTES];
        return new String(bytes, 0, Math.max(0, inSystem.read(0, bytes, 0, bytes.length)), UTF_8);
    }

    private boolean isOfRunningProcess(String found) {
        Matcher signer = SIGNATURE.matcher(found);
        if (!signer.matches() || !signer.group("file").equals(identity)) {
            return false;
        }
        // A process that was killed, and that its parent has not yet waited for, has no command.
        return ProcessHandle.of(Long.parseLong(signer.group("pid")))
                .filter(process -> !process.equals(ProcessHandle.current()))
                .filter(process -> process.info().command().isPresent())
                .filter(process ->
                        Math.abs(startOf(process) - Long.parseLong(signer.group("start"))) < START_TOLERANCE_MILLIS)
                .isPresent();
    }

    /** Fails, from then on, once the directory has been taken over, replaced or removed. */
    synchronized void requireHeld() throws IOException {
        isLost = isLost || !isSignedHere();
        if (isLost) {
            throw new IOException("its files were replaced or removed while it was open; open it again");
        }
    }

    private boolean isSignedHere() throws IOException {
        try {
            return identityOf(files.lock()).equals(identity) && readSignature().equals(signature);
        } catch (NoSuchFileException _) {
            return false;
        }
    }

    /** Notes that a file of the index is not the one that this writer left there. */
    synchronized void lose() {
        isLost = true;
    }

    @Override
    public synchronized void close() throws IOException {
        try (inJvm;
                inSystem) {
            if (inSystem.channel().isOpen() && readSignature().equals(signature)) {
                inSystem.truncate(0);
            }
        } finally {
            isLost = true;
        }
    }
}
