package dev.adaptivequery.conformance.oracle;

/** How closely a result must match DuckDB's. */
public enum Strictness {
    /** Names, types and rows, in the order that the query's ORDER BY gives, if it has one. */
    EXACT,
    /** Names, types and rows, in any order. */
    ANY_ORDER,
    /** For an engine with its own names and types: rows and order, and fractions to that engine's precision. */
    OTHER_ENGINE
}
