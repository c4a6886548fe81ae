package io.winnow.example;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the manual to the code: its Java examples print what their comments say, and its links lead somewhere. */
class ManualTest {
    private static final Path CHECKOUT = Path.of("..");
    private static final String IMPORT = "(?m)^(import .*;)$";

    static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(CHECKOUT.resolve("docs"))) {
            return Stream.concat(docs, Stream.of(CHECKOUT.resolve("README.md"), CHECKOUT.resolve("CHANGELOG.md")))
                    .filter(page -> page.toString().endsWith(".md"))
                    .sorted()
                    .toList();
        }
    }

    /** The README and the guide hold whole programs, which other tests run as a reader would. */
    static List<Path> pagesWithFragments() throws IOException {
        List<Path> found = new ArrayList<>();
        for (Path page : pages()) {
            if (!javaOf(page).isEmpty() && !javaOf(page).contains("void main(")) {
                found.add(page);
            }
        }
        return found;
    }

    @ParameterizedTest
    @MethodSource("pagesWithFragments")
    void theExamplesPrintWhatTheirCommentsSay(Path page, @TempDir Path folder) throws Exception {
        String code = javaOf(page);
        String body = code.replaceAll(IMPORT, "")
                .replace("IO.println(", "out.accept(")
                .replace("Path.of(", "folder.resolve(");
        Path source = Files.writeString(folder.resolve("Examples.java"), """
                import module java.base;
                %s
                public class Examples {
                    public static void run(Path folder, Consumer<Object> out, %s model, %s embeddingModel) throws Exception {
                        %s
                        index.close();
                    }
                }
                """.formatted(
                        String.join("\n", find(IMPORT, code)),
                        LetterCounts.ForLangChain4j.class.getCanonicalName(),
                        LetterCounts.ForSpringAi.class.getCanonicalName(),
                        body));
        var errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, null, errors, "-proc:none", source.toString());
        assertThat(status).as("%s", errors).isZero();

        List<String> printed = new ArrayList<>();
        Consumer<Object> out = value -> printed.add(String.valueOf(value));
        try (var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            loader.loadClass("Examples")
                    .getMethod(
                            "run",
                            Path.class,
                            Consumer.class,
                            LetterCounts.ForLangChain4j.class,
                            LetterCounts.ForSpringAi.class)
                    .invoke(null, folder, out, new LetterCounts.ForLangChain4j(), new LetterCounts.ForSpringAi());
        }
        assertThat(printed).isEqualTo(find("IO\\.println\\(.*\\); // (.*)", code));
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsToAFileOrAHeading(Path page) throws IOException {
        for (String link : find("]\\((?!https?:)([^) ]+)\\)", Files.readString(page))) {
            String file = link.replaceFirst("#.*", "");
            Path target = file.isEmpty() ? page : page.resolveSibling(file);
            assertThat(target).exists();
            if (link.contains("#")) {
                assertThat(find("(?m)^#+ (.*)", Files.readString(target)))
                        .as(link)
                        .map(heading -> heading.toLowerCase(Locale.ROOT)
                                .replaceAll("[^\\w -]", "")
                                .replace(' ', '-'))
                        .contains(link.substring(file.length() + 1));
            }
        }
    }

    @Test
    void everyClassThatTheArchitectureNamesExists() throws IOException {
        List<String> files = new ArrayList<>();
        for (String module : List.of("winnow-core", "winnow-cli")) {
            try (Stream<Path> sources = Files.walk(CHECKOUT.resolve(module).resolve("src"))) {
                sources.forEach(source -> files.add(source.getFileName().toString()));
            }
        }
        assertThat(find("`([A-Z][a-z]\\w+)`", Files.readString(CHECKOUT.resolve("docs/architecture.md"))))
                .isNotEmpty()
                .map(name -> name + ".java")
                .isSubsetOf(files);
    }

    private static String javaOf(Path page) throws IOException {
        return String.join("", find("(?s)```java\n(.*?)```", Files.readString(page)));
    }

    /** Returns the first group of each match. */
    private static List<String> find(String regex, String text) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
