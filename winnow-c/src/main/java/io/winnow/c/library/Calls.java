package io.winnow.c.library;

import io.winnow.ConflictException;
import io.winnow.CorruptIndexException;
import io.winnow.Limits;
import io.winnow.MemoryBudgetException;
import io.winnow.VectorCollection;
import io.winnow.VectorIndex;
import io.winnow.c.Arguments;
import io.winnow.c.Failure;
import io.winnow.c.Handles;
import io.winnow.c.Memory;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;

/** Each function of library.c by name. A case takes the arguments in order, and returns a handle, an answer or 1. */
public final class Calls {

    private static final int IO = 100;
    private static final int NOT_FOUND = 101;
    private static final int PERMISSION = 102;
    private static final int CORRUPT = 103;
    private static final int CONFLICT = 104;

    private Calls() {}

    /** Runs a function. Failures that SVS's codes do not tell apart get those of {@code winnow_code_t}. */
    public static long run(String name, Arguments in) {
        try {
            if (name.equals("winnow_search")) {
                new ArraySearch(in).run();
                return 1;
            }
            return dispatch(name, in);
        } catch (CancellationException cancelled) {
            throw failure(Failure.CANCELLED, cancelled);
        } catch (ConflictException conflict) {
            throw failure(CONFLICT, conflict);
        } catch (MemoryBudgetException refusal) {
            throw failure(Failure.OUT_OF_MEMORY, refusal);
        } catch (CorruptIndexException damage) {
            throw failure(CORRUPT, damage);
        } catch (UncheckedIOException failed) {
            int code = switch (failed.getCause()) {
                case NoSuchFileException _ -> NOT_FOUND;
                case AccessDeniedException _ -> PERMISSION;
                case null, default -> IO;
            };
            throw failure(code, failed);
        }
    }

    private static Failure failure(int code, RuntimeException cause) {
        return new Failure(code, Objects.requireNonNullElseGet(cause.getMessage(), cause::toString));
    }

    private static long dispatch(String name, Arguments in) {
        return switch (name) {
            case "winnow_open" -> Handles.of(new Target(Opening.open(in.word() == 0 ? null : in.path(), options(in))));
            case "winnow_view" -> Handles.of(in.handle(Target.class).view(options(in)));
            case "winnow_namespace" -> Handles.of(in.handle(Target.class).namespace(text(in)));
            case "winnow_batch_create" -> Handles.of(new Writes(documents(in)));
            case "winnow_cursor_open" -> Handles.of(new Pages(documents(in), options(in)));
            case "winnow_query" -> Reply.write(Reads.query(documents(in), options(in)), in.word());
            case "winnow_get" -> Reply.write(Reads.get(documents(in), options(in)), in.word());
            case "winnow_cursor_next" ->
                Reply.write(in.handle(Pages.class).next(size("count", in.word(), 1, Limits.MAX_K)), in.word());
            case "winnow_list" -> Reply.write(Reads.list(documents(in), options(in)), in.word());
            case "winnow_facets" -> Reply.write(Reads.facets(documents(in), options(in)), in.word());
            case "winnow_namespaces" -> Reply.write(index(in).namespaces(), in.word());
            case "winnow_text_stats" -> Reply.write(in.handle(Target.class).textStats(text(in)), in.word());
            case "winnow_settings" ->
                Reply.write(Answers.settings(in.handle(Target.class).root()), in.word());
            case "winnow_stats" -> Reply.write(in.handle(Target.class).stats(), in.word());
            default -> {
                act(name, in);
                yield 1;
            }
        };
    }

    private static void act(String name, Arguments in) {
        switch (name) {
            case "winnow_close" -> Handles.remove(in.word(), Target.class).close();
            case "winnow_batch_free" -> Handles.remove(in.word(), Writes.class).close();
            case "winnow_cursor_close" -> Handles.remove(in.word(), Pages.class).close();
            case "winnow_batch_put" -> in.handle(Writes.class).put(in.word(), in.word());
            case "winnow_batch_patch" -> in.handle(Writes.class).patch(in.word(), in.word());
            case "winnow_batch_require" -> in.handle(Writes.class).require(in.word());
            case "winnow_add_text_field" -> index(in).addTextField(text(in), text(in));
            case "winnow_batch_delete" -> in.handle(Writes.class).delete(in.word());
            case "winnow_batch_commit" -> report(in.handle(Writes.class).commit(), in.word());
            case "winnow_namespace_drop" ->
                report(in.handle(Target.class).namespace().drop(), in.word());
            case "winnow_namespace_set_quota" -> in.handle(Target.class).setQuota(in.word());
            case "winnow_add_all" -> in.handle(Target.class).addAll(in.handle(Target.class));
            case "winnow_count" -> report(Reads.count(documents(in), options(in)), in.pointer());
            case "winnow_calibrate" -> calibrate(index(in), in);
            case "winnow_save" -> in.handle(Target.class).save(in.path());
            case "winnow_refresh" -> report(index(in).refresh() ? 1 : 0, in.pointer());
            case "winnow_add_vector_field" ->
                index(in).addVectorField(text(in), Opening.builder(options(in)).settings());
            case "winnow_drop_vector_field" -> index(in).dropVectorField(text(in));
            case "winnow_back_up" -> VectorIndex.backUp(in.path(), in.path());
            case "winnow_compact" -> index(in).compact();
            case "winnow_check" -> index(in).check();
            default -> throw new IllegalStateException("the C library and its jar differ: " + name + " is unknown");
        }
    }

    private static void report(int count, long addressOrNull) {
        if (addressOrNull != 0) {
            Memory.putWord(addressOrNull, count);
        }
    }

    private static String text(Arguments in) {
        return Memory.text(in.pointer());
    }

    private static void calibrate(VectorIndex index, Arguments in) {
        long queries = in.word();
        int count = size("count", in.word(), 0, Limits.MAX_SAMPLE_QUERIES);
        int dimension = size("dimension", in.word(), 1, Limits.MAX_DIMENSION);
        var matrix = new Value("queries", Type.FLOATS, count * dimension, queries);
        index.calibrate(IntStream.range(0, count)
                .mapToObj(row -> matrix.row(row, count))
                .toList());
    }

    private static VectorCollection documents(Arguments in) {
        return in.handle(Target.class).documents();
    }

    private static VectorIndex index(Arguments in) {
        return in.handle(Target.class).index();
    }

    private static Options options(Arguments in) {
        return Options.at(in.word());
    }

    /** Checks a {@code size_t}. */
    static int size(String name, long value, int least, int most) {
        if (value < least || value > most) {
            throw new IllegalArgumentException(name + " must be from " + least + " to " + most + ", not " + value);
        }
        return (int) value;
    }
}
