package dev.adaptivequery.e2e.harness;

/** Request patterns for the proxy's fault rules. Each marks a phase of the {@link SalesDataset} query. */
public final class RequestPatterns {
    /** The planning task reads a table. */
    public static final String PLANNING = "^GET /warehouse/e2e/sales/";

    /** A task of a stage that scans a table uploads its shuffle data. */
    public static final String SCAN_UPLOAD = "^PUT /shuffle/.*/work/s[12]-t\\d+-a\\d+\\.data";

    /** A task of the join uploads its shuffle data. Both scans are committed by then. */
    public static final String JOIN_UPLOAD = "^PUT /shuffle/.*/work/s3-t\\d+-a\\d+\\.data";

    /** A task of the last stage stages a file of the result. */
    public static final String RESULT_UPLOAD = "^PUT /warehouse/.*/staging/[^/]+/\\d";

    /** The commit has started, and copies a staged file to its final key. */
    public static final String PUBLISH = "^PUT /warehouse/e2e/output/[^/]+/part-";

    public static final String CLEANUP = "^POST /shuffle/?\\?delete";

    private RequestPatterns() {}
}
