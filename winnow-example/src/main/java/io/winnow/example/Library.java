package io.winnow.example;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.langchain4j.model.embedding.EmbeddingModel;
import io.winnow.Attributes;
import io.winnow.Batch;
import io.winnow.Document;
import io.winnow.Facets;
import io.winnow.Fields;
import io.winnow.Filter;
import io.winnow.Group;
import io.winnow.ListPage;
import io.winnow.Listing;
import io.winnow.Namespace;
import io.winnow.Query;
import io.winnow.VectorIndex;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** One tenant's files, as passages in a namespace of its own. Every call to Winnow is in this class. */
record Library(Namespace passages, EmbeddingModel model) {
    private static final int MAX_PASSAGES = 100_000;
    private static final int FILES = 5;
    private static final int PASSAGES_OF_A_FILE = 2;

    /** Opens a tenant's library. The quota keeps one tenant from filling the machine. */
    static Library of(VectorIndex index, String tenant, EmbeddingModel model) {
        Namespace passages = index.namespace(tenant);
        if (passages.quota().isEmpty()) {
            passages.setQuota(MAX_PASSAGES);
        }
        return new Library(passages, model);
    }

    /** Returns when each indexed file was last modified. The index is the only record, so a restart loses nothing. */
    Map<String, Instant> files() {
        Map<String, Instant> files = new HashMap<>();
        Listing firstPassages = Listing.of(1000).where(Filter.eq("position", 0));
        String token = null;
        do {
            ListPage page = passages.list(firstPassages.after(token));
            for (ListPage.Item item : page.items()) {
                if (item.attributes().get("file") instanceof String file
                        && item.attributes().get("modified") instanceof Instant modified) {
                    files.put(file, modified);
                }
            }
            token = page.nextToken();
        } while (token != null);
        return files;
    }

    /** Makes the index hold this text for a file. A search sees all of the old text or all of the new, never a mixture. */
    void update(String file, String text, Instant modified) {
        Filter ofFile = Filter.eq("file", file);
        String digest = UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString();
        // A file that was only touched needs no new embeddings.
        if (passages.patch(ofFile.and(Filter.eq("digest", digest)), Attributes.of("modified", modified)) > 0) {
            return;
        }
        List<String> paragraphs = Stream.of(text.split("\\R\\s*\\R", -1))
                .map(String::strip)
                .filter(paragraph -> !paragraph.isEmpty())
                .toList();
        try (Batch batch = passages.batch()) {
            batch.delete(ofFile);
            for (int position = 0; position < paragraphs.size(); position++) {
                batch.put(Document.of(file + "#" + position, embed(paragraphs.get(position)))
                        .withText("body", paragraphs.get(position))
                        .withAttributes(Attributes.of(
                                "file", file, "position", position, "modified", modified, "digest", digest)));
            }
            batch.commit();
        }
    }

    void remove(String file) {
        passages.delete(Filter.eq("file", file));
    }

    /** Returns the files that best answer a question, by meaning and by its very words, each with its best passages. */
    List<Group> search(String question, Filter filter) {
        return passages.search(Query.nearest(embed(question), FILES)
                        .withText("body", question)
                        .where(filter)
                        .groupBy("file", PASSAGES_OF_A_FILE)
                        .withDocuments(Fields.named("body")))
                .groups();
    }

    /** Returns the files with the most passages. */
    List<Facets.Count> largestFiles() {
        return passages.facets(Filter.all()).values("file", 100);
    }

    private float[] embed(String text) {
        return model.embed(text).content().vector();
    }
}
