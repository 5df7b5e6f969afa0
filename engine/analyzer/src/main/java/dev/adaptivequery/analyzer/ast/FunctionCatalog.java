package dev.adaptivequery.analyzer.ast;

import java.util.Set;

/**
 * The properties of DuckDB's functions that the importers need. DuckDB's catalog is slow to read, so a test compares
 * these lists with it.
 */
public final class FunctionCatalog {
    public static final Set<String> AGGREGATES = splitNames("""
            any_value approx_count_distinct approx_quantile approx_top_k arbitrary arg_max arg_max_null arg_max_nulls_last
            arg_min arg_min_null arg_min_nulls_last argmax argmin array_agg avg bit_and bit_or bit_xor bitstring_agg bool_and
            bool_or combine_aggr corr count count_if count_star countif covar_pop covar_samp decimal_average entropy favg
            first fsum group_concat histogram histogram_exact kahan_sum kurtosis kurtosis_pop last list listagg lttb mad max
            max_by mean median min min_by mode product quantile quantile_cont quantile_disc regr_avgx regr_avgy regr_count
            regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy reservoir_quantile sem skewness stddev stddev_pop
            stddev_samp string_agg sum sum_no_overflow sumkahan var_pop var_samp variance variant_group_object""");

    /**
     * The functions that can return different values in two tasks. Those that depend only on the time zone are not
     * among them, because all tasks use the same one.
     */
    public static final Set<String> VOLATILE = splitNames("""
            current_connection_id current_database current_date current_localtime current_localtimestamp
            current_query current_query_id current_schema current_schemas
            current_setting current_transaction_id currval gen_random_uuid get_current_time get_current_timestamp getvariable
            in_search_path nextval now random setseed setval sleep_ms stats today transaction_timestamp txid_current uuid
            uuidv4 uuidv7 vector_type write_log""");

    /** The table functions that users may call. They read no file and no setting. */
    public static final Set<String> TABLE_FUNCTIONS =
            splitNames("generate_series json_each json_tree pg_timezone_names range repeat repeat_row unnest");

    /** The scalar functions whose result can be far larger than their arguments. */
    public static final Set<String> GENERATORS =
            splitNames("array_resize bitstring generate_series list_resize lpad range repeat rpad");

    /** The scalar functions whose result is large if their first argument, a format string, sets a large width. */
    public static final Set<String> FORMATTERS = splitNames("format printf");

    /** The scalar functions whose result can be as long as the product of their arguments' lengths. */
    public static final Set<String> REPLACERS = splitNames("regexp_replace replace");

    /** Printed between their operands, which is easier to read in a plan. */
    public static final Set<String> OPERATORS = splitNames("+ - * / // % ||");

    private FunctionCatalog() {}

    public static Set<String> splitNames(String text) {
        return Set.of(text.split("\\s+"));
    }
}
