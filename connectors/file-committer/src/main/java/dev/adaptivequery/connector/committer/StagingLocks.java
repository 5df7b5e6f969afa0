package dev.adaptivequery.connector.committer;

import static java.util.Objects.requireNonNull;

import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;

/**
 * File locks that show whether the process that runs a query is alive. Only a query that cannot outlive its process
 * takes one, so a lock file that nobody holds proves that the staged files are abandoned. The operating system releases
 * the lock of a killed process, and keeps that of a stopped one.
 */
final class StagingLocks {
    /** Closing any channel of a file releases all of the process's locks on it, so these files are never opened again. */
    private static final Map<Path, FileChannel> HELD_LOCKS = new HashMap<>();

    private final ObjectStore store;
    private final OutputDirectory directory;

    StagingLocks(ObjectStore store, OutputDirectory directory) {
        this.store = store;
        this.directory = directory;
    }

    /** A local output holds the file itself, so that it outlasts a reboot and is shared with other containers. */
    private Path getLockFile(String queryId) {
        return store.getLocalPath(directory.getStagingDirectory(queryId).resolve("lock"))
                .orElseGet(() -> Path.of(System.getProperty("java.io.tmpdir"), "aq-" + queryId + ".lock"));
    }

    /** Does nothing on a file system without locks, where the staged files of a killed process then remain. */
    void acquireLock(String queryId) {
        Path file = getLockFile(queryId);
        synchronized (HELD_LOCKS) {
            try {
                Files.createDirectories(requireNonNull(file.getParent()));
                FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
                HELD_LOCKS.put(file.toRealPath(), channel);
                channel.lock();
                // An empty file may not have been locked yet, so isAbandoned requires this byte.
                channel.write(ByteBuffer.allocate(1));
            } catch (IOException _) {
                // The write probe that follows reports a directory that cannot be written.
            }
        }
    }

    boolean isAbandoned(String queryId) {
        Path file = getLockFile(queryId);
        synchronized (HELD_LOCKS) {
            try {
                if (HELD_LOCKS.containsKey(file.toRealPath())) {
                    return false;
                }
                try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
                    return channel.size() > 0 && channel.tryLock() != null;
                }
            } catch (IOException _) {
                return false;
            }
        }
    }

    /** Releases the lock if this process holds it, and deletes its file. */
    void deleteLock(String queryId) {
        Path file = getLockFile(queryId);
        synchronized (HELD_LOCKS) {
            try (FileChannel _ = HELD_LOCKS.remove(
                    Path.of(Locations.canonicalize(Location.local(file)).key()))) {
                Files.deleteIfExists(file);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
