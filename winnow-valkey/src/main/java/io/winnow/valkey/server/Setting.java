package io.winnow.valkey.server;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.winnow.Limits;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The settings {@code search.*}, by valkey-search's names. Any thread may read a number or a switch. */
@SuppressWarnings("ImmutableEnumChecker")
public enum Setting {
    READER_THREADS(Runtime.getRuntime().availableProcessors(), 1, 1024),
    DEFAULT_TIMEOUT_MS(50_000, 1, 3_600_000),
    FT_INFO_TIMEOUT_MS(10_000, 100, 300_000),
    MAX_QUERY_QUEUE_DEPTH(100_000, 0, Integer.MAX_VALUE),
    MAX_MUTATION_QUEUE_SIZE(4096, 1, 1_000_000),
    BACKFILL_BATCH_SIZE(10_240, 1, Integer.MAX_VALUE),
    QUERY_STRING_BYTES(1 << 20, 1, Limits.MAX_FILTER_LENGTH),
    QUERY_STRING_DEPTH(1000, 1, 1000),
    QUERY_STRING_TERMS_COUNT(10_000, 1, 100_000),
    TAG_MIN_PREFIX_LENGTH(2, 0, Integer.MAX_VALUE),
    FUZZY_MAX_DISTANCE(3, 1, 50),
    MAX_VECTOR_KNN(10_000, 1, 100_000),
    MAX_NONVECTOR_SEARCH_RESULTS_FETCHED(1_000_000, 1, Limits.MAX_K),
    MAX_INDEXES(1000, 1, 10_000_000),
    MAX_PREFIXES(64, 1, 64),
    MAX_ATTRIBUTES(1000, 1, 1000),
    MAX_VECTOR_DIMENSIONS(Limits.MAX_DIMENSION, 1, Limits.MAX_DIMENSION),
    ENABLE_PARTIAL_RESULTS(false),
    SKIP_RDB_LOAD(false),
    SAVE_INDEXES(true),
    MAP_VECTORS(true),
    /** Taken so that valkey-search's configuration files load. In a cluster the nodes always work together. */
    USE_COORDINATOR(true);

    private static final long EMULATE_RELEASE = newWord();
    private static final int FIRST_STRICT_RELEASE = 0x01_03;

    private final long word = newWord();
    private final boolean isSwitch;
    private final int initial;
    private final int least;
    private final int most;

    Setting(int initial, int least, int most) {
        this(false, initial, least, most);
    }

    Setting(boolean initial) {
        this(true, initial ? 1 : 0, 0, 1);
    }

    Setting(boolean isSwitch, int initial, int least, int most) {
        this.isSwitch = isSwitch;
        this.initial = initial;
        this.least = least;
        this.most = most;
        Native.setWord(word, initial);
    }

    private static long newWord() {
        return Arena.global().allocate(JAVA_LONG).address();
    }

    public int get() {
        return (int) Native.word(word);
    }

    public boolean isOn() {
        return get() != 0;
    }

    private String spelling() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    @Override
    public String toString() {
        return "search." + spelling();
    }

    /** Returns whether the release to emulate is 1.3 or later, where valkey-search took on more of the ways of Redis. */
    public static boolean followsRedis() {
        long release = Native.word(EMULATE_RELEASE);
        String[] parts = (release == 0 ? "" : Native.string(release)).split("\\.", -1);
        return parts.length > 1
                && (parts[0] + "." + parts[1]).matches("\\d{1,2}\\.\\d{1,2}")
                && (Integer.parseInt(parts[0]) << 8 | Integer.parseInt(parts[1])) >= FIRST_STRICT_RELEASE;
    }

    /** Registers the settings and reads their values. The module's own arguments may be {@code --name value} too. */
    public static void register(long loading, List<String> arguments) {
        long get = Shared.Callback.GET_NUMBER.address();
        long set = Shared.Callback.SET_NUMBER.address();
        for (Setting setting : values()) {
            long name = Native.constant(setting.spelling());
            Server.require(
                    setting.isSwitch
                            ? Api.RegisterBoolConfig.callWith(
                                    loading, name, setting.initial, 0, get, set, 0, setting.word)
                            : Api.RegisterNumericConfig.callWith(
                                    loading,
                                    name,
                                    setting.initial,
                                    0,
                                    setting.least,
                                    setting.most,
                                    get,
                                    set,
                                    0,
                                    setting.word),
                    setting.toString());
        }
        Api.RegisterStringConfig.callWith(
                loading,
                Native.constant("emulate-release"),
                Native.constant("1.2.1"),
                0,
                Shared.Callback.GET_TEXT.address(),
                Shared.Callback.SET_TEXT.address(),
                0,
                EMULATE_RELEASE);
        Server.require(Api.LoadConfigs.call(loading), "the values of the settings");
        for (int i = 0; i < arguments.size(); i++) {
            boolean hasValue = i + 1 < arguments.size() && !arguments.get(i + 1).startsWith("--");
            take(arguments.get(i), hasValue ? arguments.get(++i) : "yes");
        }
    }

    private static void take(String option, String value) {
        Stream.of(values())
                .filter(setting -> option.equals("--" + setting.spelling()))
                .findAny()
                .ifPresentOrElse(
                        setting -> {
                            int number =
                                    setting.isSwitch ? List.of("no", "yes").indexOf(value) : Integer.parseInt(value);
                            CommandError.require(
                                    number >= setting.least && number <= setting.most, option + " cannot be " + value);
                            Native.setWord(setting.word, number);
                        },
                        () -> Server.warn("The module has no setting " + option + ", so it is ignored"));
    }
}
