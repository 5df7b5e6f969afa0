package dev.adaptivequery.storage.s3;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.ObjectStore;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.storage.StorageException.Kind;
import dev.adaptivequery.storage.StoreConfig;
import dev.adaptivequery.storage.StoredObject;
import io.minio.ComposeObjectArgs;
import io.minio.CopyObjectArgs;
import io.minio.DeleteObjectsArgs;
import io.minio.Http;
import io.minio.ListObjectsV2Args;
import io.minio.SourceObject;
import io.minio.UploadPartCopyArgs;
import io.minio.messages.DeleteRequest;
import io.minio.messages.DeleteResult;
import io.minio.messages.Item;
import io.minio.messages.ListBucketResultV2;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** An S3 store that uses only the configured credentials, never those of the environment. */
public final class S3Store implements ObjectStore {
    /** Holds a unique id for each write, by which a retry recognizes its own object after a lost response. */
    private static final String WRITE_ID_HEADER = "x-amz-meta-aq-write";

    private static final int KEYS_PER_REQUEST = 1_000;

    /** The endpoints that have rejected a create-only write in this process. Each query opens its own store. */
    private static final Set<String> VERIFIED_ENDPOINTS = ConcurrentHashMap.newKeySet();

    private final String endpoint;
    private final S3Client client;
    private final S3ErrorTranslator errorTranslator;
    private final RequestRetrier retrier;
    private final long partBytes;

    private S3Store(S3Client client, StoreConfig config, S3Limits limits) {
        this.endpoint = config.endpoint();
        this.client = client;
        this.errorTranslator = new S3ErrorTranslator(config);
        this.retrier = new RequestRetrier(errorTranslator, limits.retryTimeout());
        this.partBytes = limits.partBytes();
    }

    public static ObjectStore open(StoreConfig config, S3Limits limits) {
        if (config.endpoint().contains("@")) {
            throw new StorageException(Kind.INVALID, "A store's endpoint must not contain a user name or password.");
        }
        try {
            return new S3Store(S3Client.open(config, limits.socketTimeout()), config, limits);
        } catch (IllegalArgumentException e) {
            throw new StorageException(
                    Kind.INVALID, "The store at " + config.endpoint() + " is misconfigured: " + e.getMessage());
        }
    }

    @Override
    public Stream<StoredObject> list(Location prefix) {
        return Streams.stream(listItems(prefix, null))
                .map(item -> new StoredObject(prefix.withKey(item.objectName()), item.size(), unquoteEtag(item.etag())))
                .filter(object -> !object.location().key().endsWith("/"));
    }

    @Override
    public List<String> listChildren(Location directory, int maxCount) {
        return Streams.stream(listItems(directory.asDirectory(), "/"))
                .map(item -> directory.relativize(directory.withKey(item.objectName())))
                .filter(name -> !name.isEmpty())
                .limit(maxCount)
                .toList();
    }

    /** Requests each page when it is needed. With a {@code delimiter}, common prefixes are items too. */
    private Iterator<Item> listItems(Location prefix, @Nullable String delimiter) {
        return Iterators.concat(new AbstractIterator<Iterator<Item>>() {
            private @Nullable ListBucketResultV2 lastPage;

            @Override
            protected @Nullable Iterator<Item> computeNext() {
                if (lastPage != null && !lastPage.isTruncated()) {
                    return endOfData();
                }
                ListBucketResultV2 page =
                        listPage(prefix, delimiter, lastPage == null ? null : lastPage.nextContinuationToken());
                lastPage = page;
                List<Item> items = new ArrayList<>(page.contents());
                page.commonPrefixes().forEach(commonPrefix -> items.add(commonPrefix.toItem()));
                items.forEach(item -> item.setEncodingType(page.encodingType()));
                return items.iterator();
            }
        });
    }

    private ListBucketResultV2 listPage(Location prefix, @Nullable String delimiter, @Nullable String token) {
        return retrier.send(
                prefix,
                () -> client.listObjectsV2(ListObjectsV2Args.builder()
                                .bucket(S3Client.getBucket(prefix))
                                .prefix(prefix.key())
                                .delimiter(delimiter)
                                .encodingType("url")
                                .maxKeys(KEYS_PER_REQUEST)
                                .continuationToken(token)
                                .build())
                        .join()
                        .result());
    }

    static String unquoteEtag(@Nullable String quoted) {
        return quoted == null ? "" : quoted.replace("\"", "");
    }

    static long getContentLength(Location location, Response response) {
        String length = response.header(Http.Headers.CONTENT_LENGTH);
        if (length == null) {
            response.close();
            throw new StorageException(Kind.INVALID, "The store did not return the size of " + location + ".");
        }
        return Long.parseLong(length);
    }

    @Override
    public Optional<StoredObject> stat(Location location) {
        return headObject(location)
                .map(head ->
                        new StoredObject(location, getContentLength(location, head), unquoteEtag(head.header("ETag"))));
    }

    private Optional<Response> headObject(Location location) {
        if (location.key().isEmpty() || location.key().endsWith("/")) {
            return Optional.empty();
        }
        try {
            return Optional.of(
                    retrier.send(location, () -> client.head(location).join()));
        } catch (StorageException e) {
            if (e.getKind() == Kind.MISSING_OBJECT) {
                return Optional.empty();
            }
            if (e.getKind() == Kind.DENIED || e.getKind() == Kind.INVALID) {
                // A HEAD response has no body with the cause, such as an unknown access key or a wrong region, so a GET
                // is sent to obtain it.
                ResumableInputStream.openRange(client, retrier, location, 0, 1, null)
                        .close();
            }
            throw e;
        }
    }

    @Override
    public InputStream read(Location location, @Nullable String etag) {
        return ResumableInputStream.openObject(client, retrier, location, etag);
    }

    @Override
    public InputStream read(Location location, long offset, long length, @Nullable String etag) {
        return length == 0
                ? InputStream.nullInputStream()
                : ResumableInputStream.openRange(client, retrier, location, offset, length, etag);
    }

    @Override
    public void put(Location location, byte[] content) {
        upload(location, new UploadBody(ByteSource.wrap(content), content.length));
    }

    @Override
    public void put(Location location, List<Path> files) {
        ByteSource content =
                ByteSource.concat(files.stream().map(MoreFiles::asByteSource).toList());
        try {
            upload(location, new UploadBody(content, content.size()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void upload(Location location, UploadBody payload) {
        if (payload.contentLength() <= partBytes) {
            sendPut(location, payload.computeCrc32cHeader(), new Http.QueryParameters(), payload);
            return;
        }
        uploadMultipart(location, payload.contentLength(), (uploadId, partNumber, offset, length) -> {
            UploadBody part = payload.slice(offset, length);
            Http.QueryParameters parameters =
                    new Http.QueryParameters(Http.UPLOAD_ID, uploadId, "partNumber", Integer.toString(partNumber));
            return unquoteEtag(
                    sendPut(location, part.computeMd5Header(), parameters, part).header("ETag"));
        });
    }

    private Response sendPut(
            Location location, Http.Headers headers, Http.QueryParameters parameters, UploadBody payload) {
        return retrier.send(
                location,
                () -> client.put(location, headers, parameters, payload).join());
    }

    private void uploadMultipart(Location target, long size, MultipartUpload.PartWriter writer) {
        String writeId = UUID.randomUUID().toString();
        new MultipartUpload(client, retrier, target, partBytes)
                .uploadParts(
                        size, new Http.Headers(WRITE_ID_HEADER, writeId), writer, () -> isWrittenBy(target, writeId));
    }

    private boolean isWrittenBy(Location location, String writeId) {
        return headObject(location)
                .filter(head -> writeId.equals(head.header(WRITE_ID_HEADER)))
                .isPresent();
    }

    @Override
    public boolean putIfAbsent(Location location, byte[] content) {
        UploadBody payload = new UploadBody(ByteSource.wrap(content), content.length);
        String writeId = UUID.randomUUID().toString();
        if (!sendCreateOnlyPut(location, payload, writeId)) {
            return isWrittenBy(location, writeId);
        }
        // A store that ignores the condition reports success to every writer, so it accepts the same request again.
        if (!VERIFIED_ENDPOINTS.contains(endpoint) && sendCreateOnlyPut(location, payload, writeId)) {
            throw new StorageException(
                    Kind.INVALID,
                    "The store at " + endpoint + " ignores If-None-Match: it created " + location
                            + " twice. Without create-only writes, concurrent commits would lose rows, so this store can be read but cannot hold an output or a shuffle.");
        }
        VERIFIED_ENDPOINTS.add(endpoint);
        return true;
    }

    /** Returns false if the store reports that the key exists. */
    private boolean sendCreateOnlyPut(Location location, UploadBody payload, String writeId) {
        try {
            Http.Headers condition = new Http.Headers("If-None-Match", "*", WRITE_ID_HEADER, writeId);
            sendPut(
                    location,
                    Http.Headers.merge(condition, payload.computeCrc32cHeader()),
                    new Http.QueryParameters(),
                    payload);
            return true;
        } catch (StorageException e) {
            if (e.getKind() == Kind.CHANGED) {
                return false;
            }
            throw e;
        }
    }

    @Override
    public void copy(Location source, Location target) {
        StoredObject object =
                stat(source).orElseThrow(() -> new StorageException(Kind.MISSING_OBJECT, source + " does not exist."));
        if (object.size() <= partBytes) {
            retrier.send(
                    target,
                    () -> client.copyObject(S3Client.withLocation(CopyObjectArgs.builder(), target)
                                    .source(S3Client.withLocation(SourceObject.builder(), source)
                                            .build())
                                    .build())
                            .join());
            return;
        }
        uploadMultipart(
                target,
                object.size(),
                (uploadId, partNumber, offset, length) -> retrier.send(target, () -> {
                    SourceObject version = S3Client.withLocation(SourceObject.builder(), source)
                            .matchETag(object.etag())
                            .build();
                    Http.Headers headers = version.makeCopyHeaders();
                    headers.put(Http.Headers.X_AMZ_COPY_SOURCE_RANGE, "bytes=" + offset + "-" + (offset + length - 1));
                    // The builder of UploadPartCopyArgs cannot reach that class's constructor.
                    ComposeObjectArgs composeArgs = S3Client.withLocation(ComposeObjectArgs.builder(), target)
                            .sources(List.of(version))
                            .build();
                    return client.uploadPartCopy(new UploadPartCopyArgs(composeArgs, uploadId, partNumber, headers))
                            .join()
                            .result()
                            .etag();
                }));
    }

    @Override
    public void delete(Collection<Location> locations) {
        if (locations.size() == 1) {
            Location only = locations.iterator().next();
            retrier.send(only, () -> client.delete(only).join());
            return;
        }
        locations.stream()
                .collect(groupingBy(location -> location.withKey("")))
                .forEach((bucket, objects) ->
                        Lists.partition(objects, KEYS_PER_REQUEST).forEach(batch -> deleteBatch(bucket, batch)));
    }

    private void deleteBatch(Location bucket, List<Location> batch) {
        List<DeleteRequest.Object> keys = batch.stream()
                .map(location -> new DeleteRequest.Object(location.key()))
                .toList();
        retrier.send(batch.getFirst(), () -> {
            DeleteResult result = client.deleteObjects(DeleteObjectsArgs.builder()
                            .bucket(S3Client.getBucket(bucket))
                            .objects(keys)
                            .quiet(true)
                            .build())
                    .join()
                    .result();
            // The request succeeds even if every key in it fails.
            for (DeleteResult.Error error : result.errors()) {
                StorageException failure =
                        errorTranslator.translate(bucket.withKey(String.valueOf(error.objectName())), 200, error);
                if (failure.getKind() != Kind.MISSING_OBJECT) {
                    throw failure;
                }
            }
            return result;
        });
    }

    @Override
    public void deletePrefix(Location directory) {
        Iterators.partition(
                        list(directory.asDirectory())
                                .map(StoredObject::location)
                                .iterator(),
                        KEYS_PER_REQUEST)
                .forEachRemaining(this::delete);
    }

    @Override
    public Optional<Path> getLocalPath(Location location) {
        return Optional.empty();
    }

    @Override
    public void close() {
        retrier.close();
        client.close();
    }
}
