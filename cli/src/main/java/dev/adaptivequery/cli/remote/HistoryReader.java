package dev.adaptivequery.cli.remote;

import dev.adaptivequery.api.status.AdaptiveQueryStatus;
import dev.adaptivequery.cli.exit.CliException;
import dev.adaptivequery.coordinator.history.QueryHistory;
import dev.adaptivequery.shuffle.QueryLayout;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StorageException;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.RedactableText;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Reads a submitted query's history from shuffle storage, with the user's own credentials.
 *
 * @param storeOpener throws {@link CliException} if the user has not configured {@code store}
 * @param notes receives the cause if the history cannot be read
 */
public record HistoryReader(String store, Supplier<StoreRegistry> storeOpener, Consumer<String> notes) {
    /** @param purpose what the history is needed for, such as {@code "the timeline"} */
    public Optional<QueryHistory> readHistory(AdaptiveQueryStatus status, String purpose) {
        String directory = status.history();
        if (directory == null) {
            return Optional.empty();
        }
        try (StoreRegistry stores = storeOpener.get()) {
            return QueryHistory.read(stores, new QueryLayout(Location.s3(store, directory)));
        } catch (CliException | StorageException e) {
            notes.accept("Cannot read " + purpose + " from " + directory + ": " + e.getMessage());
            return Optional.empty();
        }
    }

    /** Returns {@code status} with its redacted text restored. It sends no request if nothing is redacted. */
    public AdaptiveQueryStatus restoreRedactedText(AdaptiveQueryStatus status) {
        boolean redacted = Stream.concat(Stream.ofNullable(status.message()), status.initialPlan().stream())
                .anyMatch(text -> text.contains(RedactableText.PLACEHOLDER));
        return redacted
                ? readHistory(status, "the redacted text")
                        .map(history -> history.restoreText(status))
                        .orElse(status)
                : status;
    }
}
