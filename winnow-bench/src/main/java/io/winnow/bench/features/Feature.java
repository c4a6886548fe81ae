package io.winnow.bench.features;

import java.util.List;
import java.util.function.Supplier;

/**
 * One row of the table.
 *
 * @param calls makes its calls, each on another input; none if only Java is timed
 * @param inJava makes the job that does it through the Java library
 */
public record Feature(String name, Supplier<List<Call>> calls, Supplier<Job> inJava, Reference reference) {
    /** What a feature is set beside: plain Java that does the same, or a simpler call of the library. */
    public record Reference(String name, Job job) {}
}
