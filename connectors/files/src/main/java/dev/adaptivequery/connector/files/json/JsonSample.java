package dev.adaptivequery.connector.files.json;

import dev.adaptivequery.connector.files.text.SampleSize;
import dev.adaptivequery.connector.files.text.TextSample;
import dev.adaptivequery.storage.StoredObject;

/** The layout of a JSON file, and the profile of its first records. */
record JsonSample(StoredObject file, SampleSize size, JsonLayout layout, JsonProfile.Members members)
        implements TextSample {}
