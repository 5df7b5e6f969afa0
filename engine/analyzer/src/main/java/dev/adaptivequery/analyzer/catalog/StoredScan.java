package dev.adaptivequery.analyzer.catalog;

import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Bytes;
import dev.adaptivequery.connector.spi.Connectors;
import dev.adaptivequery.connector.spi.KeyFilter;
import dev.adaptivequery.connector.spi.SplitReader;
import dev.adaptivequery.connector.spi.SplitRelation;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.storage.StoreRegistry;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.Json;
import dev.adaptivequery.types.PrimitiveType;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.Sql;
import java.util.Arrays;
import java.util.List;

/**
 * A planned scan, opened for reading. The planning task stores each scan as one object, which tasks receive by
 * reference: a line of JSON, followed by the connector's manifest.
 *
 * @param textEncodedColumns the columns that the plan expects as text, whatever their type in the table
 */
public record StoredScan(SplitReader splitReader, List<String> textEncodedColumns) {
    /** Must change with the encoding of the header or of any connector's manifest. */
    static final int FORMAT_VERSION = 2;

    private static final byte[] HEADER_TERMINATOR = {'\n'};

    record Header(int version, String connector, List<String> textEncodedColumns) {}

    static void write(StoreRegistry stores, Location directory, int scanId, Header header, byte[] manifest) {
        stores.get(directory)
                .put(getLocation(directory, scanId), Bytes.concat(Json.write(header), HEADER_TERMINATOR, manifest));
    }

    /** @param directory the {@code manifestDirectory} of {@link ScanPlanner#planScans} */
    public static StoredScan open(Connectors connectors, StoreRegistry stores, Location directory, int scanId) {
        Location location = getLocation(directory, scanId);
        byte[] content = stores.get(directory).readIfPresent(location).orElse(new byte[0]);
        int headerLength = Bytes.indexOf(content, HEADER_TERMINATOR);
        Header header = headerLength < 0 ? null : Json.read(Arrays.copyOf(content, headerLength), Header.class);
        if (header == null || header.version() != FORMAT_VERSION) {
            throw QueryFailure.ofSafe(
                    FailureReason.ShuffleDataLost,
                    "The scan manifest at " + location + " is missing, or was written by another release.");
        }
        byte[] manifest = Arrays.copyOfRange(content, headerLength + HEADER_TERMINATOR.length, content.length);
        return new StoredScan(
                connectors.getByName(header.connector()).createSplitReader(manifest, stores),
                header.textEncodedColumns());
    }

    private static Location getLocation(Location directory, int scanId) {
        return directory.resolve(Integer.toString(scanId));
    }

    /** Returns those of {@code splitIndexes} that may satisfy all {@code filters}. */
    public List<Integer> pruneSplits(Session session, List<Integer> splitIndexes, List<KeyFilter> filters) {
        List<Integer> remaining = splitIndexes;
        for (KeyFilter filter : filters) {
            // The keys of a text-encoded column are text, which the connector's bounds cannot be compared with.
            if (!textEncodedColumns.contains(filter.column())) {
                remaining = splitReader.pruneSplits(session, remaining, filter);
            }
        }
        return remaining;
    }

    /** The query of {@code relation}, with the column types that the plan expects. */
    public String toInputSql(SplitRelation relation) {
        if (textEncodedColumns.isEmpty()) {
            return relation.getRelationSql();
        }
        String casts = textEncodedColumns.stream()
                .map(Sql::quoteIdentifier)
                .map(column -> Sql.buildCast(column, PrimitiveType.VARCHAR) + " AS " + column)
                .collect(joining(", "));
        return "SELECT * REPLACE (" + casts + ") FROM (" + relation.getRelationSql() + ")";
    }
}
