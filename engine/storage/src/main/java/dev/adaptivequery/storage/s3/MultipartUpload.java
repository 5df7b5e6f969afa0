package dev.adaptivequery.storage.s3;

import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.storage.Transfers;
import io.minio.AbortMultipartUploadArgs;
import io.minio.CompleteMultipartUploadArgs;
import io.minio.CreateMultipartUploadArgs;
import io.minio.Http;
import io.minio.messages.Part;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** Writes an object that is too large for one request. */
record MultipartUpload(S3Client client, RequestRetrier retrier, Location target, long partBytes) {
    interface PartWriter {
        /** Returns the part's ETag. */
        String writePart(String uploadId, int partNumber, long offset, long length);
    }

    /** @param isCompleted checks whether the target object was created by this upload */
    void uploadParts(long size, Http.Headers metadata, PartWriter writer, BooleanSupplier isCompleted) {
        String uploadId = retrier.send(
                target,
                () -> client.createMultipartUpload(S3Client.withLocation(CreateMultipartUploadArgs.builder(), target)
                                .headers(metadata)
                                .build())
                        .join()
                        .result()
                        .uploadId());
        try {
            Part[] parts = new Part[Math.toIntExact((size + partBytes - 1) / partBytes)];
            Transfers.runInParallel(IntStream.range(0, parts.length).boxed().toList(), index -> {
                long offset = index * partBytes;
                parts[index] = new Part(
                        index + 1, writer.writePart(uploadId, index + 1, offset, Math.min(partBytes, size - offset)));
            });
            completeUpload(uploadId, parts, isCompleted);
        } catch (RuntimeException e) {
            abortUpload(uploadId, e);
            throw e;
        }
    }

    private void completeUpload(String uploadId, Part[] parts, BooleanSupplier isCompleted) {
        try {
            retrier.send(
                    target,
                    () -> client.completeMultipartUpload(
                                    S3Client.withLocation(CompleteMultipartUploadArgs.builder(), target)
                                            .uploadId(uploadId)
                                            .parts(parts)
                                            .maxRetries(1)
                                            .build())
                            .join());
        } catch (StorageException e) {
            // If the first response was lost, the retry fails with NoSuchUpload.
            if (e.getKind() != StorageException.Kind.INVALID || !isCompleted.getAsBoolean()) {
                throw e;
            }
        }
    }

    /** Parts that are neither completed nor aborted are invisible, but billed. */
    private void abortUpload(String uploadId, RuntimeException cause) {
        try {
            retrier.send(
                    target,
                    () -> client.abortMultipartUpload(S3Client.withLocation(AbortMultipartUploadArgs.builder(), target)
                                    .uploadId(uploadId)
                                    .build())
                            .join());
        } catch (StorageException | CancellationException e) {
            cause.addSuppressed(e);
        }
    }
}
