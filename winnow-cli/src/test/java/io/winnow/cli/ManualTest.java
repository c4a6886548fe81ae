package io.winnow.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the manual's terminal sessions. Where a page shows a command's output, it must be the real one. */
class ManualTest extends CommandTest {
    private static final Pattern STEP = Pattern.compile("(?m)^\\$ (?<command>.*)\n(?<output>(?:[^$`].*\n)*)");
    private static final Pattern WORD = Pattern.compile("\"[^\"]*\"|\\S+");

    @ParameterizedTest
    @ValueSource(strings = {"cli.md", "files.md"})
    void theCommandsPrintWhatThePageShows(String page) throws IOException {
        List<MatchResult> steps = STEP.matcher(Files.readString(Path.of("../docs", page)))
                .results()
                .toList();
        assertThat(steps).isNotEmpty();
        var softly = new SoftAssertions();
        for (MatchResult step : steps) {
            String command = step.group("command");
            String shown = step.group("output");
            if (command.startsWith("cat ")) {
                file(command.substring("cat ".length()), shown);
            } else {
                Outcome outcome = run(argumentsOf(command));
                String printed = (outcome.out() + outcome.err()).replace(folder + File.separator, "");
                softly.assertThat(outcome.status())
                        .as(command + printed)
                        .isEqualTo(shown.startsWith("winnow:") ? 1 : 0);
                if (!shown.isEmpty()) {
                    softly.assertThat(rounded(printed))
                            .as("%s%n%s", command, printed)
                            .isEqualTo(rounded(shown));
                }
            }
        }
        softly.assertAll();
    }

    /** The words between the sub-command and the first option are paths, which go into the test's folder. */
    private Object[] argumentsOf(String command) {
        List<String> words = WORD.matcher(command)
                .results()
                .map(word -> word.group().replace("\"", ""))
                .toList();
        boolean takesNames = Stream.of("facets", "namespace", "field").anyMatch(words.get(1)::equals);
        Object[] arguments = words.subList(1, words.size()).toArray();
        for (int i = 1;
                i < (takesNames ? 2 : arguments.length) && !words.get(i + 1).startsWith("-");
                i++) {
            arguments[i] = folder.resolve(words.get(i + 1));
        }
        return arguments;
    }

    /** A distance's last digits depend on the processor, and the width of its column on them. */
    private static String rounded(String output) {
        return output.replaceAll("(\\.\\d{4})\\d+", "$1").replaceAll(" +", " ");
    }
}
