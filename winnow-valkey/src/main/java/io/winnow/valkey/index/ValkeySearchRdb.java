package io.winnow.valkey.index;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import io.winnow.valkey.server.CommandError;
import io.winnow.valkey.server.RdbInput;
import io.winnow.valkey.server.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Reads the definitions out of an RDB file that valkey-search wrote, and passes over its graphs.
 *
 * <p>The data is a version, a count and that many sections. A section is a protobuf message followed by supplements,
 * each a header and then chunks up to an empty one. The numbers here are those of the fields in valkey-search's
 * {@code rdb_section.proto} and {@code index_schema.proto}.
 */
public final class ValkeySearchRdb {
    private static final int INDEX_SCHEMA = 1;
    private static final int JSON = 2;
    private static final List<String> METRICS = List.of("", "L2", "IP", "COSINE");

    /** A message, with its fields by number. */
    private record Message(UnknownFieldSet fields) {
        static Message of(ByteString bytes) {
            try {
                return new Message(UnknownFieldSet.parseFrom(bytes));
            } catch (InvalidProtocolBufferException damaged) {
                throw new CommandError("valkey-search's part of the RDB file is damaged: " + damaged.getMessage());
            }
        }

        long number(int field) {
            return fields.getField(field).getVarintList().stream().findFirst().orElse(0L);
        }

        List<ByteString> all(int field) {
            return fields.getField(field).getLengthDelimitedList();
        }

        List<String> texts(int field) {
            return all(field).stream().map(bytes -> bytes.toString(ISO_8859_1)).toList();
        }

        String text(int field) {
            return String.join("", texts(field));
        }

        Message message(int field) {
            return of(ByteString.copyFrom(all(field)));
        }

        boolean has(int field) {
            return fields.hasField(field);
        }
    }

    private final List<String> words = new ArrayList<>();

    private ValkeySearchRdb(Message schema) {
        add(schema.text(1), "ON", schema.number(3) == JSON ? "JSON" : "HASH");
        addCounted("PREFIX", schema.texts(2));
        List<Message> attributes = schema.all(6).stream().map(Message::of).toList();
        if (attributes.stream().anyMatch(attribute -> attribute.message(3).has(4))) {
            add("PUNCTUATION", schema.text(9), schema.number(10) == 0 ? "NOOFFSETS" : "WITHOFFSETS");
            add("MINSTEMSIZE", Math.max(1, schema.number(12)));
            addCounted("STOPWORDS", schema.texts(11));
        }
        add("SCHEMA");
        for (Message attribute : attributes) {
            add(attribute.text(2), "AS", attribute.text(1));
            addType(attribute.message(3));
        }
    }

    public static Saved read(RdbInput in) {
        in.number();
        List<List<?>> definitions = new ArrayList<>();
        for (long sections = in.number(); sections > 0; sections--) {
            Message section = next(in);
            for (long supplements = section.number(2); supplements > 0; supplements--) {
                in.bytes();
                while (next(in).has(1)) {
                    // The index is built from the keys.
                }
            }
            if (section.number(1) == INDEX_SCHEMA) {
                Message schema = section.message(3);
                definitions.add(List.of(schema.number(8), schema.text(1), 1, new ValkeySearchRdb(schema).words));
            }
        }
        return new Saved(Wire.encode(definitions), List.of());
    }

    private static Message next(RdbInput in) {
        return Message.of(ByteString.copyFrom(in.bytes()));
    }

    private void add(Object... more) {
        Stream.of(more).map(String::valueOf).forEach(words::add);
    }

    private void addCounted(String keyword, List<?> items) {
        add(keyword, items.size());
        add(items.toArray());
    }

    private void addType(Message index) {
        if (index.has(1)) {
            addVector(index.message(1));
        } else if (index.has(2)) {
            add("NUMERIC");
        } else if (index.has(3)) {
            add("TAG", "SEPARATOR", index.message(3).text(1));
            addIf(index.message(3).number(2), "CASESENSITIVE");
        } else {
            CommandError.require(index.has(4), "valkey-search's RDB file has a field of an unknown type");
            add("TEXT");
            addIf(index.message(4).number(1), "WITHSUFFIXTRIE");
            addIf(index.message(4).number(2), "NOSTEM");
        }
    }

    private void addIf(long flag, String word) {
        if (flag != 0) {
            add(word);
        }
    }

    /** The graph's settings are left out: valkey-search saves its defaults too, and those would lower the recall. */
    private void addVector(Message vector) {
        long metric = vector.number(3);
        CommandError.require(
                metric > 0 && metric < METRICS.size(), "valkey-search's RDB file has a field with an unknown metric");
        add("VECTOR");
        addCounted(
                vector.has(7) ? "FLAT" : "HNSW",
                List.of("DIM", vector.number(1), "TYPE", "FLOAT32", "DISTANCE_METRIC", METRICS.get((int) metric)));
    }
}
