package io.winnow.valkey.index;

import io.winnow.valkey.server.Wire;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An index's definition, as it is saved, replicated and gossiped.
 *
 * @param words the arguments of FT.CREATE; none if the index was dropped
 */
public record Definition(int db, String name, long version, List<String> words) {
    static byte[] encode(Collection<Definition> all) {
        return Wire.encode(all.stream()
                .map(each -> List.of(each.db, each.name, each.version, each.words))
                .toList());
    }

    public static List<Definition> decode(byte[] bytes) {
        return Wire.decode(bytes).tuples().stream()
                .map(fields -> new Definition(
                        fields.integer(0),
                        fields.text(1),
                        fields.number(2),
                        fields.tuple(3).as(String.class)))
                .toList();
    }

    boolean isDropped() {
        return words.isEmpty();
    }

    /** Returns whether a cluster keeps this in place of another definition of the same name. */
    boolean beats(@Nullable Definition other) {
        return other == null
                || version > other.version
                || (version == other.version && words.toString().compareTo(other.words.toString()) > 0);
    }

    Definition inDatabase(int otherDb) {
        return new Definition(otherDb, name, version, words);
    }

    /** Returns what the copies of its index are called, on every server that has it. */
    String copyName() {
        Digest digest = new Digest().add(String.valueOf(version));
        words.forEach(digest::add);
        return HexFormat.of().toHexDigits(digest.value());
    }
}
