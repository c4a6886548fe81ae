package io.winnow.adapters;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.winnow.Attributes;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The payload that the adapters write, in UTF-8: a record separator (U+001E), the hints as a URL's query is written,
 * and, if the payload holds the text, a line feed and the text. With neither hints nor text it is empty.
 */
final class Payloads {
    private static final char MARK = 0x1E;

    /** Other formats begin with the mark too, such as sequences of JSON texts. */
    private static final Pattern HEADER = Pattern.compile(MARK + "((?:[\\w.*+=&-]|%\\p{XDigit}{2})*+)(\n|\\z)");

    private Payloads() {}

    static byte[] write(Map<String, String> hints, @Nullable String text) {
        if (hints.isEmpty() && text == null) {
            return new byte[0];
        }
        String header = new TreeMap<>(hints)
                .entrySet().stream()
                        .map(hint -> URLEncoder.encode(hint.getKey(), UTF_8) + "="
                                + URLEncoder.encode(hint.getValue(), UTF_8))
                        .collect(joining("&"));
        return (MARK + header + (text == null ? "" : "\n" + text)).getBytes(UTF_8);
    }

    /** Returns whether a payload is more than hints, whoever wrote it. */
    static boolean holdsText(String payload) {
        return !payload.isEmpty()
                && (payload.contains("\n") || !HEADER.matcher(payload).matches());
    }

    /** Returns null if no adapter of this release wrote the payload. */
    static @Nullable Passage read(String payload, Attributes attributes) {
        Matcher header = HEADER.matcher(payload);
        if (!header.lookingAt()) {
            return null;
        }
        Map<String, String> hints = new HashMap<>();
        for (String hint : header.group(1).split("&", -1)) {
            String[] parts = hint.split("=", -1);
            if (parts.length == 2) {
                hints.put(URLDecoder.decode(parts[0], UTF_8), URLDecoder.decode(parts[1], UTF_8));
            }
        }
        return new Passage(header.group(2).isEmpty() ? null : payload.substring(header.end()), attributes, hints);
    }
}
