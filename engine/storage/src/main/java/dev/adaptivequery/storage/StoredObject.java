package dev.adaptivequery.storage;

/** @param etag changes whenever the content does; without quotes */
public record StoredObject(Location location, long size, String etag) {}
