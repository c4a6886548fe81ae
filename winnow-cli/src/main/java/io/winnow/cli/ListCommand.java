package io.winnow.cli;

import io.winnow.Limits;
import io.winnow.ListPage;
import io.winnow.Listing;
import io.winnow.VectorIndex;
import io.winnow.cli.read.Target;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "list",
        description = "Lists documents by a filter, a page at a time.",
        footer = {"%nExample:", "  winnow list products --where \"brand = 'acme'\" --order-by price -n 20"})
final class ListCommand extends BrowseCommand {
    @Option(names = "--order-by", paramLabel = "NAME", description = "The attribute to order by (default: the id).")
    private @Nullable String order;

    @Option(names = "--descending", description = "Put the greatest value first.")
    private boolean isDescending;

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "Documents in the page (default: 50).")
    private int limit = 50;

    @Option(names = "--after", paramLabel = "TOKEN", description = "Go on after the page that printed this token.")
    private @Nullable String token;

    @Option(
            names = "--show",
            split = ",",
            paramLabel = "NAME",
            description = "What to show, as for search (default: the attributes).")
    private List<String> names = List.of();

    @Override
    void run() throws IOException {
        require(limit >= 1 && limit <= Limits.MAX_K, "-n must be from 1 to " + Limits.MAX_K);
        require(order != null || !isDescending, "--descending needs --order-by");
        try (VectorIndex index = open(VectorIndex::openReadOnly)) {
            Target target = target(index);
            Listing listing =
                    Listing.of(limit).where(target.filter(where)).after(token).withDocuments();
            if (order != null) {
                target.requireKnown(List.of(order), List.of());
                listing = isDescending ? listing.orderByDescending(order) : listing.orderBy(order);
            }
            var shown = new ShownColumns(names.isEmpty() ? List.copyOf(target.attributeNames()) : names, target);
            ListPage page = target.documents().list(listing);
            List<List<@Nullable Object>> rows = new ArrayList<>();
            for (ListPage.Item item : page.items()) {
                rows.add(new ArrayList<>(List.of(Objects.<Object>requireNonNullElse(item.key(), item.id()))));
                shown.addCells(item.document(), rows.getLast());
            }
            format.write(out(), shown.after(List.of("id")), rows);
            out().flush();
            note(rows.size() + " of " + Text.count(page.total(), "document")
                    + (page.nextToken() == null ? "." : "; for the next page give --after=" + page.nextToken()));
        }
    }
}
