package io.winnow;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Dependencies inside the core point one way. */
class ArchitectureTest {
    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.winnow");

    private static final List<String> PACKAGES = List.of(
            "threads",
            "collections",
            "memory",
            "serial",
            "slots",
            "kernel",
            "storage",
            "attributes",
            "filter",
            "text",
            "cells",
            "graph",
            "plan",
            "persist",
            "state",
            "read",
            "browse",
            "upkeep",
            "write",
            "journal",
            "engine",
            "index");

    private static final String FOUNDATIONS = "threads collections memory serial slots";

    @ParameterizedTest
    @CsvSource({
        "threads, ''",
        "collections, ''",
        "memory, collections",
        "serial, collections memory",
        "slots, collections memory serial",
        "kernel, memory",
        "storage, foundations kernel",
        "attributes, foundations kernel",
        "filter, foundations attributes",
        "browse, foundations attributes filter state",
        "text, foundations attributes filter",
        "cells, foundations storage",
        "graph, foundations storage",
        "plan, foundations storage filter cells graph",
        "persist, foundations",
        "state, foundations storage attributes text filter cells graph plan",
        "read, foundations storage attributes text filter plan state",
        "upkeep, foundations storage attributes text filter cells graph plan persist state",
        "write, foundations storage attributes text filter cells plan state upkeep",
        "journal, foundations storage attributes text filter cells graph plan persist state upkeep write",
        "engine, foundations storage attributes text filter cells graph plan state upkeep write journal"
    })
    void aPackageUsesOnlyThoseBelowIt(String name, String below) {
        List<String> allowed = List.of((name + " " + below.replace("foundations", FOUNDATIONS)).split(" ", -1));
        noClasses()
                .that()
                .resideInAPackage("io.winnow.internal." + name)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(PACKAGES.stream()
                        .filter(other -> !allowed.contains(other))
                        .map(other -> "io.winnow.internal." + other)
                        .toArray(String[]::new))
                .check(CORE);
    }

    @Test
    void everyPackageHasItsPlace() {
        assertThat(CORE.getPackage("io.winnow.internal").getSubpackages())
                .allMatch(sub -> PACKAGES.contains(sub.getRelativeName()));
    }

    @Test
    void onlyKernelsUseTheIncubatorModule() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.winnow.internal.kernel")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("jdk.incubator..")
                .check(CORE);
    }
}
