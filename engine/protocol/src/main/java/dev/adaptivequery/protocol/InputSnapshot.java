package dev.adaptivequery.protocol;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * What an {@link IntermediateResult} was computed from, so that the later planning steps can be consistent with it.
 *
 * @param currentTimeMicros the value of {@code now()}, since the epoch
 * @param fileFingerprint a hash of the names and versions of the files that were read
 */
public record InputSnapshot(
        @JsonProperty("currentTimeMicros") long currentTimeMicros,
        @JsonProperty("fileFingerprint") String fileFingerprint) {}
