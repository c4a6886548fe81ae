package io.winnow.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles programs against the distribution's winnow.h, as its page tells users to, and runs them under sanitizers. */
class WinnowHeaderIT {
    @TempDir
    Path folder;

    private Path compile(String compiler, Path source) throws Exception {
        Path program = folder.resolve("program");
        String script = compiler + " -O1 -Wall -Wextra -Werror " + Sanitized.FLAG
                + " \"$1\" $(pkg-config --cflags --libs \"$2\") -lm -pthread -o \"$3\"";
        Programs.run(
                "sh", "-c", script, "sh", source, Programs.DISTRIBUTION.resolve("lib/pkgconfig/winnow.pc"), program);
        return program;
    }

    @Test
    void aProgramWritesSearchesAndIsRefusedBadInput() throws Exception {
        Path program = compile("cc -std=gnu99", Programs.CHECKOUT.resolve("winnow-c/src/test/c/library.c"));
        var environment = new HashMap<>(Sanitized.ENVIRONMENT);
        environment.put("LD_LIBRARY_PATH", Sanitized.lib().toString());
        assertThat(Programs.runBare(environment, program, folder.resolve("index")))
                .isEmpty();
    }

    @Test
    void theExampleOfTheManualPrintsWhatItSays() throws Exception {
        String page = Files.readString(Programs.CHECKOUT.resolve("docs/winnow-h.md"));
        List<String> blocks = Pattern.compile("(?s)```c\n(.*?)```")
                .matcher(page)
                .results()
                .map(block -> block.group(1))
                .toList();
        String end = "    winnow_batch_free(";
        Path source =
                Files.writeString(folder.resolve("example.c"), blocks.getFirst().replace(end, blocks.get(1) + end));
        Path program = compile("cc -std=c99 -pedantic", source);
        assertThat(Programs.runBare(Sanitized.ENVIRONMENT, program, folder.resolve("index")))
                .isEqualTo("2\n79\n19.9\n");
    }

    @Test
    void theHeaderIsAlsoCpp() throws Exception {
        Path source = Files.writeString(folder.resolve("example.cpp"), """
                #include <winnow.h>
                int main() {
                    winnow_value_t fields[] = {winnow_integer("dimension", 2), winnow_string("metric", "dot")};
                    winnow_value_t options = winnow_array(nullptr, WINNOW_RECORD, fields, 2);
                    return !winnow_close(winnow_open(nullptr, &options, nullptr), nullptr);
                }
                """);
        assertThat(Programs.runBare(Sanitized.ENVIRONMENT, compile("c++ -std=c++11 -pedantic", source)))
                .isEmpty();
    }
}
