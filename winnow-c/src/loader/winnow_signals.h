/*
 * Keeps the host's signal handlers working beside a JVM. Compiled Java code raises SIGSEGV in normal running, so a
 * handler of ours stands in front. It offers each fault to the JVM, and gives the host those that the JVM declines.
 */
#ifndef WINNOW_SIGNALS_H
#define WINNOW_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

#pragma GCC visibility push(hidden)

/* Puts our handler in front, for a JVM that is about to be created or that another copy of the loader created. */
void winnow_signals_adopt(void *libjvm, bool creating);

/* Puts our handler back in front of one that the host has set since. */
void winnow_signals_guard(void);

/* Whether the host's calls of sigaction and signal come to winnow_signals_set, so that no handler gets in front. */
bool winnow_signals_is_interposed(void);

/* Works as sigaction does, except that a handler for a fault goes behind ours. Safe in a signal handler. */
int winnow_signals_set(int number, const struct sigaction *action, struct sigaction *old);

/* Whether the JVM raises this signal, and our handler stands in front of the host's. */
bool winnow_signals_is_guarded(int number);

/* Unblocks those signals on this thread. The kernel ends a process in which a thread faults with them blocked. */
void winnow_signals_unblock_faults(void);

/* Starts a detached thread that takes none of the host's signals, nor do threads that it starts. Returns an errno. */
int winnow_signals_start_thread(void *(*run)(void *), void *argument, size_t stack_bytes);

/* Notes the host's handlers. Call it on the thread that starts the JVM. */
void winnow_signals_before_start(void);

/* Puts back those that the JVM replaced. */
void winnow_signals_after_start(void);

#pragma GCC visibility pop

#endif
