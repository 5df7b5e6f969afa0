package dev.adaptivequery.executor.task;

import dev.adaptivequery.connector.spi.SplitRelation;
import dev.adaptivequery.duckdb.EngineException;
import dev.adaptivequery.duckdb.EngineFailures;
import dev.adaptivequery.duckdb.Session;
import dev.adaptivequery.planner.text.Descriptions;
import dev.adaptivequery.storage.Location;
import dev.adaptivequery.types.FailureReason;
import dev.adaptivequery.types.QueryFailure;
import dev.adaptivequery.types.RedactableText;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Adds the expression and the input file to an error from a task's query.
 *
 * @param query contains the SQL of each of the {@code scans}
 * @param sqlIsSafe whether {@code query} is known to hold no value from a table
 */
record TaskFailures(Session session, String query, List<SplitRelation> scans, boolean sqlIsSafe) {
    /** Finding the file runs the query on up to twice the rows of each scan. */
    private static final int MAX_SEARCHED_SCANS = 4;

    /** DuckDB underlines the failed expression in an excerpt of the SQL. */
    private static final Pattern EXCERPT = Pattern.compile("\n\n(LINE \\d+: .*)\n( *)(\\^{2,})\\s*\\z");

    QueryFailure diagnoseFailure(EngineException error) {
        for (SplitRelation scan : scans) {
            Optional<QueryFailure> invalidFile = scan.diagnoseFailure(session, error);
            if (invalidFile.isPresent()) {
                return invalidFile.get();
            }
        }
        QueryFailure failure = EngineFailures.toQueryFailure(error);
        if (failure.getReason() != FailureReason.QueryError) {
            return failure;
        }
        RedactableText text = failure.getText();
        Optional<String> expression = findExpression(error);
        if (expression.isPresent()) {
            String suffix = ", in " + expression.get();
            text = sqlIsSafe ? text.appendSafe(suffix) : text.appendUnsafe(suffix);
        }
        String files = scans.size() > MAX_SEARCHED_SCANS
                ? ""
                : scans.stream()
                        .flatMap(scan -> findFile(scan, error).stream())
                        .map(Location::toString)
                        .distinct()
                        .collect(Collectors.joining(" and "));
        return new QueryFailure(
                failure.getReason(), files.isEmpty() ? text : text.appendSafe(", while reading " + files), error);
    }

    private static Optional<String> findExpression(EngineException error) {
        Matcher excerpt = EXCERPT.matcher(String.valueOf(error.getMessage()));
        if (!excerpt.find() || getFirstLine(error).contains("source column")) {
            return Optional.empty();
        }
        int[] underlined = excerpt.group(1)
                .codePoints()
                .skip(excerpt.group(2).length())
                .limit(excerpt.group(3).length())
                .toArray();
        return Optional.of(Descriptions.formatExpression(new String(underlined, 0, underlined.length)));
    }

    private Optional<Location> findFile(SplitRelation scan, EngineException error) {
        String relationSql = scan.getRelationSql();
        // With several scans, one is involved only if the query succeeds without its rows.
        boolean involved = scans.size() == 1
                || !failsWith(query.replace(relationSql, "FROM (" + relationSql + ") LIMIT 0"), error);
        return involved
                ? scan.findFile(subsetSql -> failsWith(query.replace(relationSql, subsetSql), error))
                : Optional.empty();
    }

    private boolean failsWith(String sql, EngineException expected) {
        try {
            session.execute("SELECT max(hash(COLUMNS(*))) FROM (" + sql + ")");
            return false;
        } catch (EngineException actual) {
            return getFirstLine(actual).equals(getFirstLine(expected));
        }
    }

    private static String getFirstLine(EngineException error) {
        return String.valueOf(error.getMessage()).lines().findFirst().orElse("");
    }
}
