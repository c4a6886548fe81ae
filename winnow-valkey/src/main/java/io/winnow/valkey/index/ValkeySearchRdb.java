package io.winnow.valkey.index;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import io.winnow.valkey.server.CommandError;
import io.winnow.valkey.server.RdbInput;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Reads the definitions out of an RDB file that valkey-search wrote, and passes over its graphs.
 *
 * <p>The data is a version, a count and that many sections. A section is a protobuf message followed by supplements,
 * each a header and then chunks up to an empty one. The nested classes have the numbers of the fields in
 * valkey-search's {@code rdb_section.proto} and {@code index_schema.proto}.
 */
public final class ValkeySearchRdb {
    private static final int INDEX_SCHEMA = 1;
    private static final int JSON = 2;
    private static final List<String> METRICS = List.of("", "L2", "IP", "COSINE");

    private static final class Section {
        static final int TYPE = 1;
        static final int SUPPLEMENTAL_COUNT = 2;
        static final int INDEX_SCHEMA = 3;
    }

    private static final class Chunk {
        static final int CONTENT = 1;
    }

    private static final class IndexSchema {
        static final int NAME = 1;
        static final int PREFIXES = 2;
        static final int DATA_TYPE = 3;
        static final int ATTRIBUTES = 6;
        static final int DB_NUM = 8;
        static final int PUNCTUATION = 9;
        static final int WITH_OFFSETS = 10;
        static final int STOP_WORDS = 11;
        static final int MIN_STEM_SIZE = 12;
    }

    private static final class Attribute {
        static final int ALIAS = 1;
        static final int IDENTIFIER = 2;
        static final int INDEX = 3;
    }

    private static final class Index {
        static final int VECTOR = 1;
        static final int NUMERIC = 2;
        static final int TAG = 3;
        static final int TEXT = 4;
    }

    private static final class TagIndex {
        static final int SEPARATOR = 1;
        static final int CASE_SENSITIVE = 2;
    }

    private static final class TextIndex {
        static final int WITH_SUFFIX_TRIE = 1;
        static final int NO_STEM = 2;
    }

    private static final class VectorIndex {
        static final int DIMENSION = 1;
        static final int METRIC = 3;
        static final int FLAT = 7;
    }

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
        add(schema.text(IndexSchema.NAME), "ON", schema.number(IndexSchema.DATA_TYPE) == JSON ? "JSON" : "HASH");
        addCounted("PREFIX", schema.texts(IndexSchema.PREFIXES));
        List<Message> attributes =
                schema.all(IndexSchema.ATTRIBUTES).stream().map(Message::of).toList();
        if (attributes.stream()
                .anyMatch(attribute -> attribute.message(Attribute.INDEX).has(Index.TEXT))) {
            add(
                    "PUNCTUATION",
                    schema.text(IndexSchema.PUNCTUATION),
                    schema.number(IndexSchema.WITH_OFFSETS) == 0 ? "NOOFFSETS" : "WITHOFFSETS");
            add("MINSTEMSIZE", Math.max(1, schema.number(IndexSchema.MIN_STEM_SIZE)));
            addCounted("STOPWORDS", schema.texts(IndexSchema.STOP_WORDS));
        }
        add("SCHEMA");
        for (Message attribute : attributes) {
            add(attribute.text(Attribute.IDENTIFIER), "AS", attribute.text(Attribute.ALIAS));
            addType(attribute.message(Attribute.INDEX));
        }
    }

    public static Saved read(RdbInput in) {
        in.number();
        List<Definition> definitions = new ArrayList<>();
        for (long sections = in.number(); sections > 0; sections--) {
            Message section = next(in);
            for (long supplements = section.number(Section.SUPPLEMENTAL_COUNT); supplements > 0; supplements--) {
                in.bytes();
                while (next(in).has(Chunk.CONTENT)) {
                    // The index is built from the keys.
                }
            }
            if (section.number(Section.TYPE) == INDEX_SCHEMA) {
                definitions.add(definitionOf(section.message(Section.INDEX_SCHEMA)));
            }
        }
        return new Saved(Definition.encode(definitions), List.of());
    }

    private static Definition definitionOf(Message schema) {
        int db = Math.clamp(schema.number(IndexSchema.DB_NUM), -1, Integer.MAX_VALUE);
        return new Definition(db, schema.text(IndexSchema.NAME), 1, new ValkeySearchRdb(schema).words);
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
        if (index.has(Index.VECTOR)) {
            addVector(index.message(Index.VECTOR));
        } else if (index.has(Index.NUMERIC)) {
            add("NUMERIC");
        } else if (index.has(Index.TAG)) {
            Message tag = index.message(Index.TAG);
            add("TAG", "SEPARATOR", tag.text(TagIndex.SEPARATOR));
            addIf(tag.number(TagIndex.CASE_SENSITIVE), "CASESENSITIVE");
        } else {
            CommandError.require(index.has(Index.TEXT), "valkey-search's RDB file has a field of an unknown type");
            Message text = index.message(Index.TEXT);
            add("TEXT");
            addIf(text.number(TextIndex.WITH_SUFFIX_TRIE), "WITHSUFFIXTRIE");
            addIf(text.number(TextIndex.NO_STEM), "NOSTEM");
        }
    }

    private void addIf(long flag, String word) {
        if (flag != 0) {
            add(word);
        }
    }

    /** The graph's settings are left out: valkey-search saves its defaults too, and those would lower the recall. */
    private void addVector(Message vector) {
        long metric = vector.number(VectorIndex.METRIC);
        CommandError.require(
                metric > 0 && metric < METRICS.size(), "valkey-search's RDB file has a field with an unknown metric");
        add("VECTOR");
        addCounted(
                vector.has(VectorIndex.FLAT) ? "FLAT" : "HNSW",
                List.of(
                        "DIM",
                        vector.number(VectorIndex.DIMENSION),
                        "TYPE",
                        "FLOAT32",
                        "DISTANCE_METRIC",
                        METRICS.get((int) metric)));
    }
}
