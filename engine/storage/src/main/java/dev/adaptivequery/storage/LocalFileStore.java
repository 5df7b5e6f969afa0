package dev.adaptivequery.storage;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.adaptivequery.storage.StorageException.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An object store on the local file system. Each write goes to a temporary file in the target's directory, which is
 * then renamed.
 */
public final class LocalFileStore implements ObjectStore {
    private static final String TEMPORARY_FILE_PREFIX = ".aq-draft-";
    private static final int MAX_DIRECTORY_RACE_ATTEMPTS = 20;

    private interface FileCall<T> {
        T run(Path path) throws IOException;
    }

    private interface FileAction {
        void run(Path path) throws IOException;
    }

    @Override
    public Stream<StoredObject> list(Location prefix) {
        String key = prefix.key();
        List<StoredObject> objects = new ArrayList<>();
        Location parentDirectory = prefix.withKey(key.substring(0, key.lastIndexOf('/') + 1));
        run(parentDirectory, root -> {
            if (!Files.isDirectory(root)) {
                return;
            }
            Files.walkFileTree(
                    root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
                        @Override
                        public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
                            return matchesPrefix(directory) ? FileVisitResult.CONTINUE : FileVisitResult.SKIP_SUBTREE;
                        }

                        @Override
                        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                            Location location = prefix.withKey(file.toString());
                            if (matchesPrefix(file)
                                    && attributes.isRegularFile()
                                    && !location.getFileName().startsWith(TEMPORARY_FILE_PREFIX)) {
                                objects.add(toStoredObject(location, attributes));
                            }
                            return FileVisitResult.CONTINUE;
                        }

                        @Override
                        public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
                            if (matchesPrefix(file) && !(failure instanceof NoSuchFileException)) {
                                throw failure;
                            }
                            return FileVisitResult.CONTINUE;
                        }

                        private boolean matchesPrefix(Path path) {
                            return path.equals(root) || path.toString().startsWith(key);
                        }
                    });
        });
        return objects.stream()
                .sorted(Comparator.comparing(object -> object.location().key()));
    }

    @Override
    public List<String> listChildren(Location directory, int maxCount) {
        return call(directory, path -> {
            try (Stream<Path> children = Files.list(path)) {
                return children.filter(child -> !child.getFileName().toString().startsWith(TEMPORARY_FILE_PREFIX))
                        .sorted()
                        .limit(maxCount)
                        .map(child -> child.getFileName() + (Files.isDirectory(child) ? "/" : ""))
                        .toList();
            } catch (NoSuchFileException | NotDirectoryException _) {
                return List.of();
            }
        });
    }

    @Override
    public Optional<StoredObject> stat(Location location) {
        return call(location, path -> {
            try {
                BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
                return attributes.isRegularFile() && !location.key().endsWith("/")
                        ? Optional.of(toStoredObject(location, attributes))
                        : Optional.empty();
            } catch (FileSystemException e) {
                if (isMissingFile(path, e)) {
                    return Optional.empty();
                }
                throw e;
            }
        });
    }

    private static StoredObject toStoredObject(Location location, BasicFileAttributes attributes) {
        String etag = Long.toHexString(attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS)) + "-"
                + Long.toHexString(attributes.size()) + "-"
                + Integer.toHexString(Objects.hashCode(attributes.fileKey()));
        return new StoredObject(location, attributes.size(), etag);
    }

    @Override
    public InputStream read(Location location, @Nullable String etag) {
        return call(location, _ -> {
            FileChannel file = openChannel(location, etag);
            return new FileRangeInputStream(location, file, 0, file.size());
        });
    }

    @Override
    public InputStream read(Location location, long offset, long length, @Nullable String etag) {
        return call(location, _ -> new FileRangeInputStream(location, openChannel(location, etag), offset, length));
    }

    private FileChannel openChannel(Location location, @Nullable String etag) throws IOException {
        if (stat(location).isEmpty()) {
            throw new NoSuchFileException(location.key());
        }
        FileChannel file = FileChannel.open(toPath(location));
        // The ETag is compared after opening, so that a concurrent replacement cannot be read as the requested version.
        if (etag != null
                && stat(location).filter(current -> current.etag().equals(etag)).isEmpty()) {
            file.close();
            throw new StorageException(Kind.CHANGED, location + " has changed since it was listed.");
        }
        return file;
    }

    @Override
    public void put(Location location, byte[] content) {
        replaceAtomically(location, temporaryFile -> Files.write(temporaryFile, content));
    }

    @Override
    public void put(Location location, List<Path> files) {
        replaceAtomically(location, temporaryFile -> {
            if (files.size() != 1 || !tryCreateLink(temporaryFile, files.getFirst())) {
                concatenateFiles(files, temporaryFile);
            }
        });
    }

    private static boolean tryCreateLink(Path link, Path existing) throws IOException {
        try {
            Files.createLink(link, existing);
            return true;
        } catch (FileSystemException _) {
            return false;
        }
    }

    private static void concatenateFiles(List<Path> files, Path target) throws IOException {
        try (FileChannel output = FileChannel.open(target, CREATE_NEW, WRITE)) {
            for (Path file : files) {
                try (FileChannel input = FileChannel.open(file)) {
                    long position = 0;
                    while (position < input.size()) {
                        position += input.transferTo(position, Long.MAX_VALUE, output);
                    }
                }
            }
        }
    }

    @Override
    public boolean putIfAbsent(Location location, byte[] content) {
        return withTemporaryFile(location, temporaryFile -> {
            Files.write(temporaryFile, content);
            try {
                // Unlike a rename, creating a link fails if the target exists.
                Files.createLink(toPath(location), temporaryFile);
                return true;
            } catch (FileAlreadyExistsException _) {
                return false;
            }
        });
    }

    @Override
    public void copy(Location source, Location target) {
        replaceAtomically(target, temporaryFile -> Files.copy(toPath(source), temporaryFile));
    }

    @Override
    public void move(Location source, Location target) {
        // Callers delete the file that a moved file replaces, so its content must be durable first.
        run(source, path -> {
            try (FileChannel file = FileChannel.open(path)) {
                file.force(false);
            }
        });
        withTemporaryFile(target, _ -> {
            try {
                return Files.move(toPath(source), toPath(target), ATOMIC_MOVE);
            } catch (AtomicMoveNotSupportedException _) {
                copy(source, target);
                return toPath(target);
            }
        });
        delete(List.of(source));
    }

    private void replaceAtomically(Location location, FileAction writer) {
        withTemporaryFile(location, temporaryFile -> {
            writer.run(temporaryFile);
            return Files.move(temporaryFile, toPath(location), ATOMIC_MOVE);
        });
    }

    /** Retries if another thread deletes the empty parent directory between its creation and the write. */
    private <T> T withTemporaryFile(Location location, FileCall<T> writer) {
        return call(location, target -> {
            String name = TEMPORARY_FILE_PREFIX
                    + Long.toHexString(ThreadLocalRandom.current().nextLong());
            Path temporaryFile = target.resolveSibling(name);
            for (int attempt = 1; ; attempt++) {
                try {
                    Files.createDirectories(temporaryFile.getParent());
                    try {
                        return writer.run(temporaryFile);
                    } finally {
                        Files.deleteIfExists(temporaryFile);
                    }
                } catch (NoSuchFileException | FileAlreadyExistsException e) {
                    if (attempt == MAX_DIRECTORY_RACE_ATTEMPTS) {
                        throw e;
                    }
                }
            }
        });
    }

    @Override
    public void delete(Collection<Location> locations) {
        for (Location location : locations) {
            if (stat(location).isPresent()) {
                run(location, Files::deleteIfExists);
            }
        }
    }

    @Override
    public void deletePrefix(Location parentDirectory) {
        run(parentDirectory, root -> {
            if (Files.isDirectory(root)) {
                Files.walkFileTree(root, new TreeDeleter());
            }
        });
    }

    @Override
    public void deleteEmptyDirectories(Location parentDirectory, Location topDirectory) {
        for (Path path = toPath(parentDirectory);
                path != null && path.startsWith(toPath(topDirectory));
                path = path.getParent()) {
            if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
                    && !path.toFile().delete()) {
                return;
            }
        }
    }

    @Override
    public Optional<Path> getLocalPath(Location location) {
        return Optional.of(toPath(location));
    }

    @Override
    public void close() {}

    private static Path toPath(Location location) {
        if (location.bucket() != null || !location.key().startsWith("/")) {
            throw new StorageException(Kind.INVALID, location + " is not an absolute local path.");
        }
        try {
            return Path.of(location.key());
        } catch (InvalidPathException e) {
            throw new StorageException(
                    Kind.INVALID,
                    location + " is not a valid path (" + e.getReason() + "). Non-ASCII names require a UTF-8 locale.",
                    e);
        }
    }

    private static boolean isMissingFile(Path path, FileSystemException failure) {
        // ENOTDIR (a parent is a regular file) has no exception class of its own.
        return failure instanceof NoSuchFileException
                || (!(failure instanceof AccessDeniedException) && !Files.isDirectory(path.resolveSibling(".")));
    }

    private static void run(Location location, FileAction action) {
        call(location, path -> {
            action.run(path);
            return path;
        });
    }

    private static <T> T call(Location location, FileCall<T> call) {
        try {
            return call.run(toPath(location));
        } catch (NoSuchFileException e) {
            throw new StorageException(Kind.MISSING_OBJECT, e.getFile() + " does not exist.", e);
        } catch (AccessDeniedException e) {
            throw new StorageException(Kind.DENIED, "Access to " + e.getFile() + " was denied.", e);
        } catch (FileAlreadyExistsException e) {
            throw new StorageException(
                    Kind.INVALID,
                    e.getFile() + " is a file, but " + location + " requires a directory at that path.",
                    e);
        } catch (ClosedByInterruptException e) {
            throw new CancellationException("Interrupted while using " + location);
        } catch (IOException e) {
            throw new StorageException(Kind.UNAVAILABLE, "Cannot use " + location + ": " + e.getMessage(), e);
        }
    }

    private static final class FileRangeInputStream extends RangeInputStream {
        private final Location location;
        private final FileChannel file;

        FileRangeInputStream(Location location, FileChannel file, long offset, long length) {
            super(location, offset, length);
            this.location = location;
            this.file = file;
        }

        @Override
        protected int readAt(long position, byte[] buffer, int offset, int length) {
            try {
                return file.read(ByteBuffer.wrap(buffer, offset, length), position);
            } catch (IOException e) {
                return call(location, _ -> {
                    throw e;
                });
            }
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }

    /** Does not follow symbolic links, and tolerates concurrent creation and deletion of files. */
    private static final class TreeDeleter extends SimpleFileVisitor<Path> {
        @Override
        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
            Files.deleteIfExists(file);
            return FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
            return failure instanceof NoSuchFileException
                    ? FileVisitResult.CONTINUE
                    : super.visitFileFailed(file, failure);
        }

        @Override
        public FileVisitResult postVisitDirectory(Path directory, @Nullable IOException failure) throws IOException {
            try {
                Files.deleteIfExists(directory);
            } catch (DirectoryNotEmptyException _) {
                // As in S3, an object that is written during the deletion may remain.
            }
            return FileVisitResult.CONTINUE;
        }
    }
}
