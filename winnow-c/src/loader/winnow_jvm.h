/*
 * Runs Winnow's Java code inside a C process. Each native library compiles in its own copy of the files in this
 * folder; the copies in one process share one JVM. The shared object must lie in a distribution's lib/, so that it
 * finds ../runtime and java/.
 */
#ifndef WINNOW_JVM_H
#define WINNOW_JVM_H

#include <stdbool.h>

#pragma GCC visibility push(hidden)

/*
 * Adds one option for the JVM, after the built-in ones and before the words of WINNOW_JAVA_OPTS. It is copied.
 * Returns false once the start has begun.
 */
bool winnow_jvm_add_option(const char *option);

/*
 * Starts a JVM, or joins the one in the process. Loads `entry_class` ("io.winnow.x.Entry") from lib/java/`jar`, whose
 * manifest has a Class-Path, and calls its `static void start(long argument)`, which usually fills a table at that
 * address with upcall stubs.
 *
 * Only the first call does the work; later ones repeat its result. Returns NULL, or a message that lives as long as
 * the process. A failed start does not end the process, and a good one prints nothing.
 */
const char *winnow_jvm_start(const char *jar, const char *entry_class, void *argument);

/* Whether the caller is on its thread's own stack, with as much of it free as Java needs. */
bool winnow_jvm_fits_stack(void);

/*
 * Call this before each upcall from C, once the start has succeeded. Returns NULL if this thread may enter Java, or
 * why it may not. It also puts the JVM back in front of a SIGSEGV handler that the host has set since the last call,
 * which costs one system call unless the host's sigaction is the library's.
 */
const char *winnow_jvm_enter(void);

/*
 * For a host that is not known to behave: unblocks the signals that Java code raises on this thread, and returns a
 * message if the host has closed the JVM's files. It costs up to three system calls.
 */
const char *winnow_jvm_check_host(void);

#pragma GCC visibility pop

#endif
