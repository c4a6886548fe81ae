package io.winnow.internal.attributes;

import io.winnow.internal.collections.SharedMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The names that each slot of a page may have, so that reading a slot need not try every name of the index. Immutable.
 *
 * @param common the names that much of the page has, which are tried for each slot
 * @param rare the other names of each slot
 */
record PageNames(Set<String> common, List<List<String>> rare) {
    static PageNames of(SharedMap<AttributeColumns> fields, int page) {
        Set<String> common = new HashSet<>();
        List<List<String>> rare = new ArrayList<>(Collections.nCopies(Page.SLOTS, List.of()));
        var entries = new Entries();
        fields.forEach((name, field) -> {
            for (Column column : field.columns()) {
                if (column.page(page) instanceof DensePage) {
                    common.add(name);
                    continue;
                }
                entries.clear();
                column.page(page).addTo(entries, 0, _ -> true);
                for (int i = 0; i < entries.size(); i++) {
                    int index = entries.slot(i);
                    if (rare.get(index).isEmpty()) {
                        rare.set(index, new ArrayList<>(List.of(name)));
                    } else if (!rare.get(index).getLast().equals(name)) {
                        rare.get(index).add(name);
                    }
                }
            }
        });
        return new PageNames(common, rare);
    }

    /** Gives the action every name of a slot, among others, and perhaps twice. */
    void forEach(int slot, Consumer<String> action) {
        common.forEach(action);
        rare.get(slot & (Page.SLOTS - 1)).forEach(action);
    }

    /** Returns a copy in which some slots of this page have other names. */
    PageNames with(Map<Integer, Collection<String>> changed) {
        List<List<String>> newRare = new ArrayList<>(rare);
        changed.forEach((slot, names) -> newRare.set(
                slot & (Page.SLOTS - 1),
                names.stream().filter(name -> !common.contains(name)).toList()));
        return new PageNames(common, newRare);
    }
}
