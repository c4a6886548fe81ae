package io.winnow.valkey.syntax;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.winnow.Hit;
import io.winnow.IndexBuilder;
import io.winnow.IndexSettings;
import io.winnow.Limits;
import io.winnow.Metric;
import io.winnow.Storage;
import io.winnow.VectorIndex;
import io.winnow.valkey.server.CommandError;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A field of vectors.
 *
 * @param algorithm HNSW, FLAT or SVS_VAMANA. Only FLAT behaves differently: it is always exact.
 * @param options the attributes as they were given, by their names in capitals
 * @param window the effort of a search that sets none, or 0 for the default recall
 */
public record VectorField(
        String identifier,
        String alias,
        String algorithm,
        Map<String, String> options,
        IndexSettings settings,
        int window)
        implements Field {
    private static final int MAX_WINDOW = 1_000_000;
    private static final Set<String> COMMON = Set.of("DIM", "TYPE", "DISTANCE_METRIC", "INITIAL_CAP");
    private static final Set<String> COMPRESSING = Set.of("COMPRESSION", "REDUCE", "LEANVEC_DIMS");
    private static final Map<String, Set<String>> OWN_OPTIONS = Map.of(
            "HNSW", Set.of("M", "EF_CONSTRUCTION", "EF_RUNTIME", "EPSILON"),
            "FLAT", Set.of("BLOCK_SIZE"),
            "SVS_VAMANA",
                    Set.of(
                            "GRAPH_MAX_DEGREE",
                            "CONSTRUCTION_WINDOW_SIZE",
                            "SEARCH_WINDOW_SIZE",
                            "ALPHA",
                            "EPSILON",
                            "TRAINING_THRESHOLD",
                            "LEANVEC_TRAINING_THRESHOLD",
                            "RAW_VECTOR_STORAGE"));
    private static final Map<String, Integer> WIDTHS = Map.of("FLOAT32", 4, "FLOAT16", 2, "BFLOAT16", 2, "FLOAT64", 8);
    private static final Map<String, Metric> METRICS =
            Map.of("L2", Metric.EUCLIDEAN, "IP", Metric.DOT, "COSINE", Metric.COSINE);

    static VectorField parse(String identifier, String alias, Words words) {
        String spelling = words.keyword();
        String algorithm = List.of("SVS", "SVS-VAMANA").contains(spelling) ? "SVS_VAMANA" : spelling;
        Set<String> own = OWN_OPTIONS.get(algorithm);
        if (own == null) {
            throw new CommandError("Unknown algorithm `" + spelling + "`");
        }
        Map<String, String> options = new HashMap<>();
        for (var pairs = new Words(words.counted("vector attributes")); pairs.hasNext(); ) {
            String name = pairs.keyword();
            if (!COMMON.contains(name) && !COMPRESSING.contains(name) && !own.contains(name)) {
                throw pairs.unexpected();
            }
            options.put(name, pairs.keyword());
        }
        String type = required(options, "TYPE");
        CommandError.require(
                WIDTHS.containsKey(type), "TYPE must be FLOAT32, FLOAT16, BFLOAT16 or FLOAT64, not `" + type + "`");
        integer(options, 1, 10_000_000, "INITIAL_CAP", "BLOCK_SIZE");
        int window = integer(options, 1, MAX_WINDOW, "EF_RUNTIME", "SEARCH_WINDOW_SIZE")
                .orElse(0);
        return new VectorField(identifier, alias, algorithm, options, settings(options, algorithm), window);
    }

    private static IndexSettings settings(Map<String, String> options, String algorithm) {
        int dimension = Words.integer(required(options, "DIM"), "DIM", 1, Limits.MAX_DIMENSION);
        Metric metric = METRICS.get(required(options, "DISTANCE_METRIC"));
        if (metric == null) {
            throw new CommandError("DISTANCE_METRIC must be L2, IP or COSINE");
        }
        IndexBuilder builder = VectorIndex.builder(dimension, metric).storage(storage(options));
        integer(options, 1, dimension, "REDUCE", "LEANVEC_DIMS").ifPresent(builder::reducedDimension);
        integer(options, 2, 2_000_000, "M").ifPresent(m -> builder.degree(Math.min(2 * m, Limits.MAX_DEGREE)));
        integer(options, 2, 4_000_000, "GRAPH_MAX_DEGREE")
                .ifPresent(degree -> builder.degree(Math.min(degree, Limits.MAX_DEGREE)));
        integer(options, 1, MAX_WINDOW, "EF_CONSTRUCTION", "CONSTRUCTION_WINDOW_SIZE")
                .ifPresent(window -> builder.buildWindow(Math.min(window, Limits.MAX_BUILD_WINDOW)));
        float alpha = Float.parseFloat(options.getOrDefault("ALPHA", "1"));
        CommandError.require(
                metric == Metric.EUCLIDEAN ? alpha >= 1 : alpha > 0 && alpha <= 1,
                "ALPHA must be at least 1 for L2, and above 0 and at most 1 otherwise");
        // Under the other metrics it is a ratio of similarities, and Winnow's is always one of distances.
        if (metric == Metric.EUCLIDEAN && options.containsKey("ALPHA")) {
            builder.alpha(alpha);
        }
        return (algorithm.equals("FLAT") ? builder.degree(2) : builder).settings();
    }

    private static Storage storage(Map<String, String> options) {
        String name = options.getOrDefault("COMPRESSION", "NONE");
        return switch (name) {
            case "NONE" -> required(options, "TYPE").equals("FLOAT16") ? Storage.FLOAT16 : Storage.FLOAT32;
            case "FP16" -> Storage.FLOAT16;
            default ->
                Stream.of(Storage.values())
                        .filter(kind -> kind.name().equals(name))
                        .findAny()
                        .orElseThrow(() -> new CommandError("Unknown COMPRESSION `" + name + "`"));
        };
    }

    private static String required(Map<String, String> options, String name) {
        return Optional.ofNullable(options.get(name)).orElseThrow(() -> new CommandError("Missing " + name));
    }

    /** Reads an option that has several names. */
    private static Optional<Integer> integer(Map<String, String> options, int least, int most, String... names) {
        return Stream.of(names)
                .filter(options::containsKey)
                .map(name -> Words.integer(required(options, name), name, least, most))
                .reduce((first, _) -> first);
    }

    public boolean isExact() {
        return algorithm.equals("FLAT");
    }

    public String type() {
        return required(options, "TYPE");
    }

    public String metric() {
        return required(options, "DISTANCE_METRIC");
    }

    private int blobBytes() {
        return settings.dimension() * WIDTHS.getOrDefault(type(), 0);
    }

    @Override
    public float @Nullable [] parse(String blob) {
        if (blob.length() != blobBytes()) {
            return null;
        }
        ByteBuffer bytes = ByteBuffer.wrap(blob.getBytes(ISO_8859_1)).order(LITTLE_ENDIAN);
        float[] vector = new float[settings.dimension()];
        String type = type();
        if (type.equals("FLOAT32")) {
            bytes.asFloatBuffer().get(vector);
            return checked(vector);
        }
        for (int i = 0; i < vector.length; i++) {
            vector[i] = switch (type) {
                case "FLOAT16" -> Float.float16ToFloat(bytes.getShort());
                case "BFLOAT16" -> Float.intBitsToFloat(bytes.getShort() << Short.SIZE);
                default -> (float) bytes.getDouble();
            };
        }
        return checked(vector);
    }

    /** Takes an array of numbers, or a string that spells one. */
    @Override
    public float @Nullable [] parseJson(String matches) {
        float[] vector = Json.floats(matches, settings.dimension());
        return vector == null ? null : checked(vector);
    }

    private static float @Nullable [] checked(float[] vector) {
        for (float component : vector) {
            if (!(Math.abs(component) <= Limits.MAX_COMPONENT)) {
                return null;
            }
        }
        return vector;
    }

    /** Reads the vector of a query, and refuses a bad one. */
    float[] query(String blob) {
        float[] vector = parse(blob);
        if (vector == null) {
            throw new CommandError(
                    blob.length() == blobBytes()
                            ? "the query vector's components must be finite, and at most " + Limits.MAX_COMPONENT
                                    + " in magnitude"
                            : "query vector blob size (" + blob.length() + ") does not match index's expected size ("
                                    + blobBytes() + ").");
        }
        return vector;
    }

    /** Returns whether this is a zero vector under the cosine. It has no direction, and scores 1 against anything. */
    public boolean isDirectionless(float[] vector) {
        return settings.metric() == Metric.COSINE
                && IntStream.range(0, vector.length).allMatch(i -> vector[i] == 0);
    }

    public float score(Hit hit) {
        return settings.metric() == Metric.DOT ? 1 + hit.distance() : hit.distance();
    }

    /** Returns the distance, in the library's units, that has this score. */
    public float distanceOf(float score) {
        return settings.metric() == Metric.DOT ? score - 1 : score;
    }
}
