package dev.adaptivequery.cli.display;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.fasterxml.jackson.dataformat.yaml.util.StringQuotingChecker;
import dev.adaptivequery.api.AdaptiveQuery;
import dev.adaptivequery.types.Json;
import java.io.PrintWriter;
import java.io.UncheckedIOException;

/** The machine-readable output formats. Several resources are printed as JSON Lines or as YAML documents. */
public enum ResourceFormat {
    json,
    yaml;

    public void printResource(AdaptiveQuery query, PrintWriter out) {
        try {
            out.print(
                    this == json
                            ? Json.getMapper().writeValueAsString(query) + "\n"
                            : createYamlMapper().writeValueAsString(query));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
        out.flush();
    }

    private static ObjectMapper createYamlMapper() {
        return new YAMLMapper(YAMLFactory.builder()
                .enable(YAMLGenerator.Feature.MINIMIZE_QUOTES)
                .disable(YAMLGenerator.Feature.SPLIT_LINES)
                .stringQuotingChecker(new NumberQuotingChecker())
                .build());
    }

    /** Quotes strings such as {@code 007}, {@code 1e3} or a date, so that kubectl parses them as strings. */
    private static final class NumberQuotingChecker extends StringQuotingChecker.Default {
        @Override
        public boolean needToQuoteValue(String value) {
            return super.needToQuoteValue(value) || looksLikeYAMLNumber(value);
        }
    }
}
