package io.winnow.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;

/** Runs a sub-command. The exit status is 0, 1 for a failure, or 2 for wrong usage. */
@Command(
        name = "winnow",
        version = "winnow 0.1.0",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        usageHelpWidth = 100,
        sortOptions = false,
        description = "Finds the nearest vectors among those that pass a filter.",
        footer = {
            "%nExamples:",
            "  winnow add products embeddings.parquet --metric cosine",
            "  winnow search products queries.npy --where \"brand = 'acme' AND price < 50\""
        })
public final class Main {
    private static final List<Class<?>> SUBCOMMANDS = List.of(
            DemoCommand.class,
            AddCommand.class,
            SearchCommand.class,
            EvalCommand.class,
            ListCommand.class,
            FacetsCommand.class,
            PatchCommand.class,
            DeleteCommand.class,
            NamespaceCommand.class,
            FieldCommand.class,
            InfoCommand.class,
            CheckCommand.class,
            CompactCommand.class,
            CalibrateCommand.class,
            ExportCommand.class,
            CommandLine.HelpCommand.class);

    private Main() {}

    public static void main(String[] arguments) {
        int status = run(
                new PrintWriter(
                        new BufferedWriter(new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8))),
                new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true),
                arguments);
        // System.exit opens every jar to look for a logger, which takes as long as a search.
        if (status != 0 || isHeldByAnotherThread()) {
            System.exit(status);
        }
    }

    private static boolean isHeldByAnotherThread() {
        return Thread.getAllStackTraces().keySet().stream()
                .anyMatch(thread -> !thread.isDaemon() && !thread.equals(Thread.currentThread()));
    }

    static int run(PrintWriter out, PrintWriter err, String... arguments) {
        try {
            int status = commandLine(arguments)
                    .setOut(out)
                    .setErr(err)
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .setExpandAtFiles(false)
                    .setParameterExceptionHandler((fault, _) -> refuseUsage(fault, err))
                    .setExecutionExceptionHandler((failure, _, _) -> fail(describe(failure), err))
                    .execute(arguments);
            return out.checkError() && status == 0 ? fail("cannot write to standard output", err) : status;
        } catch (OutOfMemoryError failure) {
            return fail("out of memory (" + failure.getMessage() + "); WINNOW_JAVA_OPTS=-Xmx8g sets the heap", err);
        }
    }

    /** Reading the options of every sub-command takes longer than a search, so only the one that is named is set up. */
    private static CommandLine commandLine(String... arguments) {
        List<Class<?>> named = SUBCOMMANDS.stream()
                .filter(type -> arguments.length > 0
                        && Subcommand.class.isAssignableFrom(type)
                        && type.getAnnotation(Command.class).name().equals(arguments[0]))
                .toList();
        var commandLine = new CommandLine(new Main());
        (named.isEmpty() ? SUBCOMMANDS : named).forEach(commandLine::addSubcommand);
        return commandLine;
    }

    private static int refuseUsage(ParameterException fault, PrintWriter err) {
        err.println("winnow: " + Text.printable(String.valueOf(fault.getMessage())));
        CommandLine.UnmatchedArgumentException.printSuggestions(fault, err);
        err.println("See '" + fault.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return CommandLine.ExitCode.USAGE;
    }

    private static int fail(String message, PrintWriter err) {
        err.println("winnow: " + Text.printable(message));
        return CommandLine.ExitCode.SOFTWARE;
    }

    private static String describe(Throwable failure) {
        return switch (failure) {
            case NoSuchFileException missing -> missing.getFile() + ": there is no such file";
            case AccessDeniedException denied -> denied.getFile() + ": permission is denied";
            case UncheckedIOException wrapper
            when wrapper.getCause() != null && wrapper.getCause().toString().equals(wrapper.getMessage()) ->
                describe(wrapper.getCause());
            default -> Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        };
    }
}
