package io.winnow.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's examples that need the distribution: SVS's interfaces, Valkey and a shell's pipes. */
class ManualIT {
    @TempDir
    Path folder;

    @Test
    void theCExampleRunsWithAndWithoutLeanVec() throws Exception {
        List<String> blocks = blocks("c.md", "c");
        String build = "    svs_index_h index =";
        String withLeanVec = blocks.getFirst().replace(build, blocks.getLast() + build);
        assertThat(withLeanVec).isNotEqualTo(blocks.getFirst());
        for (String source : List.of(blocks.getFirst(), withLeanVec)) {
            assertThat(outputOf("cc -x c", source, "svs_c_api")).isEqualTo("2\n");
        }
    }

    @Test
    void theCppExampleRuns() throws Exception {
        assertThat(outputOf("c++ -x c++ -std=c++20", blocks("c.md", "cpp").getFirst(), "svs_runtime"))
                .isEqualTo("2\n");
    }

    @Test
    void valkeyRepliesAsThePageShows() throws Exception {
        List<MatchResult> steps = Pattern.compile("(?m)^> (?<command>.*)\n(?<reply>(?:[^>].*\n)*)")
                .matcher(String.join("", blocks("valkey.md", "console")))
                .results()
                .toList();
        assertThat(steps).isNotEmpty();
        try (var server = new Valkey(folder.resolve("server"))) {
            Path client = Valkey.bin().resolve("valkey-cli");
            for (MatchResult step : steps) {
                String script = "printf '%s\\n' \"$1\" | \"$2\" --no-raw -p \"$3\"";
                String reply = Programs.run("sh", "-c", script, "sh", step.group("command"), client, server.port);
                // After a slow reply, the client prints how long it took.
                assertThat(reply.replaceAll("(?m)^\\([\\d.]+s\\)\n", "")).isEqualTo(step.group("reply"));
            }
        }
    }

    @Test
    void severalFilesAFolderAndAPipeAreAdded() throws Exception {
        String inputs = """
   rows() { printf 'id,embedding\\n%s,"[1, %s]"\\n' "$1" "$1"; }
   embed() { echo '{"id": 4, "embedding": [1, 4]}'; }
   rows 1 > a.csv && rows 2 > b.csv
   mkdir -p export/year=2024 && touch export/_SUCCESS && rows 3 > export/year=2024/part-0.csv
   """;
        String commands =
                blocks("files.md", "sh").getFirst().replace(".parquet", ".csv").replace("embed.py", "embed");
        String script = "cd \"$1\"; PATH=$2/bin:$PATH\n" + inputs + commands;
        assertThat(Programs.run("sh", "-ec", script, "sh", folder, Programs.DISTRIBUTION)
                        .lines())
                .map(line -> line.replaceFirst(".*; ", ""))
                .containsExactly("products holds 2.", "products holds 3.", "products holds 4.");
    }

    private String outputOf(String compiler, String source, String library) throws Exception {
        Path program = folder.resolve("program");
        String script = compiler + " -Wall -Wextra -Werror \"$1\" -I\"$2/include\" -L\"$2/lib\" -l\"$3\" -o \"$4\"";
        Path file = Files.writeString(folder.resolve("example"), source);
        Programs.run("sh", "-c", script, "sh", file, Programs.DISTRIBUTION, library, program);
        return Programs.runBare(
                Map.of("LD_LIBRARY_PATH", Programs.DISTRIBUTION.resolve("lib").toString()), program);
    }

    private static List<String> blocks(String page, String language) throws IOException {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(Files.readString(Programs.CHECKOUT.resolve("docs").resolve(page)))
                .results()
                .map(block -> block.group(1))
                .toList();
    }
}
