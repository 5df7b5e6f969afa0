package dev.adaptivequery.connector.files.text;

import dev.adaptivequery.storage.StoredObject;

/** What planning has learned from the start of a CSV or JSON file. */
public interface TextSample {
    StoredObject file();

    SampleSize size();
}
