package dev.adaptivequery.cli.command;

import com.google.common.base.Splitter;
import dev.adaptivequery.connector.files.listing.Glob;
import dev.adaptivequery.storage.Location;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The path of a table or an output, in a form that shows whether two of them overlap. The store's name is ignored,
 * because two stores may have the same endpoint.
 *
 * @param segments for an absolute path, the first is its scheme
 * @param inWarehouse whether the path is relative to a cluster's warehouse, whose location the client does not know
 */
record DataPath(List<String> segments, boolean inWarehouse) {
    /** @param baseDirectory the base of a relative path, or null for the warehouse */
    static DataPath parse(String path, @Nullable Path baseDirectory) {
        if (Location.isS3Url(path)) {
            List<String> segments = splitPath(path.substring(path.indexOf("://") + "://".length()));
            segments.addFirst("s3:");
            return new DataPath(segments, false);
        }
        if (baseDirectory == null) {
            return new DataPath(splitPath(path), true);
        }
        File file = path.startsWith("/") ? new File(path) : new File(baseDirectory.toFile(), path);
        List<String> segments = splitPath(resolveSymbolicLinks(file));
        segments.addFirst("file:");
        return new DataPath(segments, false);
    }

    private static String resolveSymbolicLinks(File file) {
        try {
            return file.getCanonicalPath();
        } catch (IOException _) {
            // The query reports an invalid path.
            return file.getPath();
        }
    }

    private static List<String> splitPath(String path) {
        List<String> segments = new ArrayList<>();
        for (String segment : Splitter.on('/').omitEmptyStrings().split(path)) {
            if (segment.equals("..") && !segments.isEmpty()) {
                segments.removeLast();
            } else if (!segment.equals(".") && !segment.equals("..")) {
                segments.add(segment);
            }
        }
        return segments;
    }

    /** Returns whether the table at this path, which may be a glob, can include a file below {@code output}. */
    boolean mayReadFrom(DataPath output) {
        if (inWarehouse == output.inWarehouse) {
            return overlap(segments, output.segments);
        }
        // Any parent directory of the absolute path may be the warehouse.
        List<String> absolute = inWarehouse ? output.segments : segments;
        return IntStream.range(2, absolute.size())
                .mapToObj(start -> absolute.subList(start, absolute.size()))
                .anyMatch(relative -> inWarehouse ? overlap(segments, relative) : overlap(relative, output.segments));
    }

    private static boolean overlap(List<String> table, List<String> output) {
        for (int index = 0; index < Math.min(table.size(), output.size()); index++) {
            String pattern = table.get(index);
            // Both of these can span any number of segments.
            if (pattern.equals("**") || pattern.lastIndexOf('{') > pattern.lastIndexOf('}')) {
                return true;
            }
            if (!pattern.equals(output.get(index)) && !new Glob(pattern).matches(output.get(index))) {
                return false;
            }
        }
        return true;
    }
}
