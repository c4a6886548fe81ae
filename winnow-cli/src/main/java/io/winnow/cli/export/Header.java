package io.winnow.cli.export;

import io.winnow.IndexSettings;
import io.winnow.Metric;
import io.winnow.Storage;
import io.winnow.cli.read.Origin;
import io.winnow.cli.table.InputException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** What an export says before its documents: how many follow, and what index they came from. */
public record Header(Origin origin, long size) {
    /** The name of the first member, whose value is the version. Version 1 had only attributes, payloads and one vector. */
    static final String MARKER = "winnowExport";

    private static final int VERSION = 2;

    Map<String, Object> toJson() {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put(MARKER, VERSION);
        json.put("size", size);
        json.put("highestId", origin.highestId());
        json.putAll(toJson(origin.settings()));
        putEach(json, "textFields", origin.analyzers(), analyzer -> analyzer);
        putEach(json, "vectorFields", origin.vectorFields(), Header::toJson);
        putEach(json, "namespaces", origin.namespaces(), Header::toJson);
        return json;
    }

    private static <T> void putEach(
            Map<String, Object> json, String name, Map<String, T> values, Function<T, Object> toJson) {
        Map<String, Object> members = new TreeMap<>();
        values.forEach((key, value) -> members.put(key, toJson.apply(value)));
        if (!members.isEmpty()) {
            json.put(name, members);
        }
    }

    private static Map<String, Object> toJson(Origin.Tenant tenant) {
        Map<String, Object> json = new TreeMap<>(Map.of("highestId", tenant.highestId()));
        Optional.ofNullable(tenant.quota()).ifPresent(quota -> json.put("quota", quota));
        return json;
    }

    private static Map<String, Object> toJson(IndexSettings settings) {
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("dimension", settings.dimension());
        json.put("metric", settings.metric().name().toLowerCase(Locale.ROOT));
        json.put("storage", settings.storage().name().toLowerCase(Locale.ROOT));
        json.put("reducedDimension", settings.reducedDimension());
        json.put("degree", settings.degree());
        json.put("buildWindow", settings.buildWindow());
        json.put("alpha", settings.alpha());
        return json;
    }

    static Header of(JsonObject json) {
        if (json.count(MARKER) > VERSION) {
            throw new InputException(json.place(), "this export is from a newer release of Winnow");
        }
        return new Header(
                new Origin(
                        settings(json),
                        json.get("highestId", Long.class),
                        json.inner("textFields").each(JsonObject::text),
                        json.inner("vectorFields").each((all, name) -> settings(all.inner(name))),
                        json.inner("namespaces").each((all, name) -> tenant(all.inner(name)))),
                json.count("size"));
    }

    private static Origin.Tenant tenant(JsonObject json) {
        return new Origin.Tenant(
                json.get("highestId", Long.class), json.object().containsKey("quota") ? json.count("quota") : null);
    }

    private static IndexSettings settings(JsonObject json) {
        return json.place()
                .blame(() -> new IndexSettings(
                        json.count("dimension"),
                        json.constant("metric", Metric.class),
                        json.constant("storage", Storage.class),
                        json.count("reducedDimension"),
                        json.count("degree"),
                        json.count("buildWindow"),
                        json.get("alpha", Number.class).floatValue()));
    }
}
