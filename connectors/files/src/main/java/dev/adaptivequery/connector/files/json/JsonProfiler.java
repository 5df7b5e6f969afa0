package dev.adaptivequery.connector.files.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.adaptivequery.connector.files.text.ValueGrammar;
import dev.adaptivequery.connector.files.text.ValueProfiler;
import dev.adaptivequery.types.Column;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** Accumulates the {@link JsonProfile} of the values at one path of one file. */
final class JsonProfiler {
    /** Bounds the memory for nested objects whose keys are data. Such objects are maps, so further keys share a profile. */
    private static final int MAX_NESTED_KEY_COUNT = 2_000;

    /** A table can have 500,000 files, and most of their members are equal. */
    private static final Interner<JsonProfile.Member> MEMBERS = Interners.newWeakInterner();

    private final ValueGrammar grammar;
    private final int maxKeyCount;
    private final ValueProfiler scalars;
    private final Map<String, MemberProfiler> membersByKey = new HashMap<>();
    private final SequencedMap<String, MemberProfiler> membersByName = new LinkedHashMap<>();
    private @Nullable JsonProfiler elements;
    private long objectCount;
    private int maxObjectSize;
    private boolean keyLimitReached;

    private JsonProfiler(ValueGrammar grammar, int maxKeyCount) {
        this.grammar = grammar;
        this.maxKeyCount = maxKeyCount;
        scalars = new ValueProfiler(grammar);
    }

    /** Returns a profiler for the top-level records, which tracks every key. */
    static JsonProfiler forRecords(ValueGrammar grammar) {
        return new JsonProfiler(grammar, Integer.MAX_VALUE);
    }

    /** Consumes the value at the parser's current token. */
    void addValue(JsonParser parser) throws IOException {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.START_OBJECT) {
            addObject(parser);
        } else if (token == JsonToken.START_ARRAY) {
            if (elements == null) {
                elements = new JsonProfiler(grammar, MAX_NESTED_KEY_COUNT);
            }
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                elements.addValue(parser);
            }
        } else if (token.isBoolean()) {
            scalars.addBoolean();
        } else if (token.isNumeric()) {
            scalars.addNumber(parser.getText());
        } else if (token == JsonToken.VALUE_STRING && !scalars.isText()) {
            scalars.addString(parser.getText());
        }
    }

    private void addObject(JsonParser parser) throws IOException {
        objectCount++;
        int size = 0;
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            MemberProfiler member = getMember(key);
            member.repeated |= member.lastObjectNumber == objectCount;
            member.lastObjectNumber = objectCount;
            parser.nextToken();
            member.values.addValue(parser);
            size++;
        }
        maxObjectSize = Math.max(maxObjectSize, size);
    }

    private MemberProfiler getMember(String key) {
        MemberProfiler member = membersByKey.get(key);
        if (member != null) {
            return member;
        }
        if (membersByKey.size() >= maxKeyCount) {
            keyLimitReached = true;
            return membersByName.lastEntry().getValue();
        }
        member = membersByName.computeIfAbsent(
                Column.normalizeName(JsonProfile.Member.toName(key)), _ -> new MemberProfiler());
        member.keys.add(key);
        membersByKey.put(key, member);
        return member;
    }

    JsonProfile buildProfile() {
        SequencedMap<String, JsonProfile.Member> members = new LinkedHashMap<>();
        membersByName.forEach((name, member) -> members.put(
                name,
                MEMBERS.intern(new JsonProfile.Member(
                        List.copyOf(member.keys), member.repeated, member.values.buildProfile()))));
        return new JsonProfile(
                scalars.buildProfile(),
                elements == null ? null : elements.buildProfile(),
                objectCount == 0 ? null : new JsonProfile.Members(members, maxObjectSize, keyLimitReached));
    }

    private final class MemberProfiler {
        final List<String> keys = new ArrayList<>();
        final JsonProfiler values = new JsonProfiler(grammar, MAX_NESTED_KEY_COUNT);

        long lastObjectNumber;
        boolean repeated;
    }
}
