package io.winnow.example;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SearchServiceTest {
    @TempDir
    Path root;

    @TempDir
    Path index;

    private int edits;

    @Test
    void twoTenantsSearchTheirOwnFilesAsTheyChange() throws Exception {
        write("acme/pump.md", "ERR_4012: refill the tank.\n\nERR_4013: refill the oil.\n\nPaint it blue.");
        write("acme/staff/leave.txt", "Employees get thirty days of paid vacation.");
        write("zeta/pump.md", "ERR_4012 is a secret of Zeta's.");
        Files.createSymbolicLink(root.resolve("acme/link.md"), root.resolve("zeta/pump.md"));
        try (var service = new SearchService(root, index, 0)) {
            service.follower.catchUp();
            assertThat(get(service, "/acme/search?q=ERR_4012")).isEqualTo("""
                    200 pump.md
                        ERR_4012: refill the tank.
                        ERR_4013: refill the oil.
                    staff/leave.txt
                        Employees get thirty days of paid vacation.
                    """);
            assertThat(get(service, "/acme/search?q=how+much+holiday")).startsWith("200 staff/leave.txt");
            assertThat(get(service, "/acme/search?q=holiday&where=" + URLEncoder.encode("file = 'pump.md'", UTF_8)))
                    .startsWith("200 pump.md")
                    .doesNotContain("leave");
            assertThat(get(service, "/zeta/search?q=ERR_4012"))
                    .isEqualTo("200 pump.md\n    ERR_4012 is a secret of Zeta's.\n");
            assertThat(get(service, "/acme/search?q=x&where=file")).startsWith("400 ");
            assertThat(get(service, "/other/files")).startsWith("404 ");
            assertThat(requestsOfTheGuide())
                    .hasSize(3)
                    .allSatisfy(path ->
                            assertThat(get(service, path)).startsWith("200 ").contains("pump.md"));

            write("acme/pump.md", "ERR_4012: call the plumber.");
            write("acme/staff/leave.txt", "Employees get thirty days of paid vacation.");
            service.follower.catchUp();
            assertThat(get(service, "/acme/search?q=ERR_4012"))
                    .contains("plumber")
                    .doesNotContain("refill");
            assertThat(get(
                            service,
                            "/acme/search?q=x&where=" + URLEncoder.encode("modified > '1970-01-01T00:00:03Z'", UTF_8)))
                    .contains("leave.txt");
        }

        // What changes while the service is stopped is found when it starts.
        Files.delete(root.resolve("acme/staff/leave.txt"));
        Files.delete(root.resolve("zeta/pump.md"));
        Files.delete(root.resolve("zeta"));
        try (var service = new SearchService(root, index, 0)) {
            service.follower.catchUp();
            assertThat(get(service, "/acme/files")).isEqualTo("200 1\tpump.md\n");
            assertThat(get(service, "/zeta/files")).startsWith("404 ");
        }
    }

    private static List<String> requestsOfTheGuide() throws IOException {
        return Pattern.compile("(?m)^curl 'localhost:8080(.*)'$")
                .matcher(Files.readString(Path.of("../docs/guide.md")))
                .results()
                .map(line -> line.group(1))
                .toList();
    }

    private void write(String name, String text) throws IOException {
        Path file = root.resolve(name);
        Files.createDirectories(file.getParent());
        Files.setLastModifiedTime(Files.writeString(file, text), FileTime.fromMillis(1000L * ++edits));
    }

    private static String get(SearchService service, String path) throws Exception {
        try (HttpClient client = HttpClient.newHttpClient()) {
            HttpResponse<String> response = client.send(
                    HttpRequest.newBuilder(URI.create(service.address() + path)).build(),
                    HttpResponse.BodyHandlers.ofString());
            return response.statusCode() + " " + response.body();
        }
    }
}
