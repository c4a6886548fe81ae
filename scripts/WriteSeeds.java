import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Writes the {@code seeds()} of a fuzz test to a folder, where Jazzer starts from them. A seed is text or bytes. */
final class WriteSeeds {
    public static void main(String[] arguments) throws Exception {
        Path corpus = Files.createDirectories(Path.of(arguments[1]));
        List<?> seeds = (List<?>) Class.forName(arguments[0]).getMethod("seeds").invoke(null);
        for (int i = 0; i < seeds.size(); i++) {
            byte[] bytes = seeds.get(i) instanceof String text ? text.getBytes(UTF_8) : (byte[]) seeds.get(i);
            Files.write(corpus.resolve("seed-" + i), bytes);
        }
    }
}
