package dev.adaptivequery.connector.files.csv;

import dev.adaptivequery.connector.files.text.SampleSize;
import dev.adaptivequery.connector.files.text.TextSample;
import dev.adaptivequery.connector.files.text.ValueProfile;
import dev.adaptivequery.storage.StoredObject;
import java.util.List;

/**
 * The layout of a CSV file, and the profile of each of its columns.
 *
 * @param bodyProfiles of the records below the first one, except for repetitions of it
 * @param repeatsFirstRecord whether the sample has such repetitions
 * @param trailingEmptyRowLine the line of the last row if the file ends in a row of empty fields, or else 0
 */
record CsvSample(
        StoredObject file,
        SampleSize size,
        CsvLayout layout,
        List<ValueProfile> bodyProfiles,
        boolean repeatsFirstRecord,
        long trailingEmptyRowLine)
        implements TextSample {}
