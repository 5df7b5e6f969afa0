package dev.adaptivequery.connector.spi;

/**
 * A runtime filter: the query needs only the rows whose {@code column} equals one of the keys.
 *
 * @param keyQuery returns the keys, in one column of the type of {@code column}
 */
public record KeyFilter(String column, String keyQuery) {}
