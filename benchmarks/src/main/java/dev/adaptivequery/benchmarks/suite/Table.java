package dev.adaptivequery.benchmarks.suite;

import java.nio.file.Path;

/** @param format parquet, csv or json */
public record Table(String name, Path directory, String format) {}
