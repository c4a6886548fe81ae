#include "winnow_signals.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
/* Any other model may allocate on first use, which a signal handler must not. */
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

/* glibc's other name for sigaction, which reaches the kernel even where a library of ours defines the usual one. */
int __sigaction(int number, const struct sigaction *action, struct sigaction *old);

static const int FAULTS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};

static int (*_Atomic jvm_handles)(int signal, siginfo_t *info, void *context, int abort_if_not);
static pid_t jvm_process;
static bool is_interposed;
static THREAD_LOCAL bool is_starting_jvm;

/* The host's action for each fault. A new one takes the next place in a ring, so no reader sees half of it. */
static struct host_actions {
    struct sigaction ring[8];
    atomic_uint taken, current;
} host_actions[SIGSEGV + 1];

static struct sigaction host_action(int number) { return host_actions[number].ring[host_actions[number].current]; }

static void record_host_action(int number, const struct sigaction *action) {
    struct host_actions *actions = &host_actions[number];
    unsigned place = ++actions->taken % COUNT(actions->ring);
    actions->ring[place] = *action;
    actions->current = place;
}

/* Runs the host's handler as the kernel would have: with its mask, and only once if it asked for that. */
static void run_host_handler(const struct sigaction *host, int number, siginfo_t *info, ucontext_t *context) {
    sigset_t mask;
    sigemptyset(&mask);
    for (int other = 1; other < NSIG; other++) {
        if (sigismember(&context->uc_sigmask, other) == 1 || sigismember(&host->sa_mask, other) == 1) {
            sigaddset(&mask, other);
        }
    }
    if (!(host->sa_flags & SA_NODEFER)) sigaddset(&mask, number);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    if (host->sa_flags & SA_RESETHAND) record_host_action(number, &(struct sigaction){.sa_handler = SIG_DFL});
    if (host->sa_flags & SA_SIGINFO) host->sa_sigaction(number, info, context);
    else host->sa_handler(number);
}

static void on_fault(int number, siginfo_t *info, void *context) {
    if (getpid() == jvm_process && jvm_handles(number, info, context, false)) return;
    struct sigaction host = host_action(number);
    /* A host's handler may pass the fault back to this one, further down the same stack. */
    static THREAD_LOCAL uintptr_t outer_frame;
    static THREAD_LOCAL siginfo_t *outer_info;
    uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
    bool passed_back = outer_info == info && frame < outer_frame;
    bool was_sent = info->si_code <= 0;
    if (passed_back || host.sa_handler == SIG_DFL || (host.sa_handler == SIG_IGN && !was_sent)) {
        __sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        raise(number);
    } else if (host.sa_handler != SIG_IGN) {
        outer_frame = frame;
        outer_info = info;
        run_host_handler(&host, number, info, context);
        outer_info = NULL;
    }
}

/* Every copy of on_fault in the process blocks SIGURG and not SIGWINCH, by which they know each other. */
static bool reaches_jvm(const struct sigaction *action) {
    return sigismember(&action->sa_mask, SIGURG) && !sigismember(&action->sa_mask, SIGWINCH);
}

/* A handler of stack overflows, and every handler of Go's, can only run on the alternate stack. */
static int stand_in_front_of(int number, const struct sigaction *host) {
    record_host_action(number, host);
    struct sigaction ours = {.sa_sigaction = on_fault,
                             .sa_flags = SA_SIGINFO | SA_RESTART | (host->sa_flags & SA_ONSTACK)};
    sigemptyset(&ours.sa_mask);
    sigaddset(&ours.sa_mask, SIGURG);
    return __sigaction(number, &ours, NULL);
}

void winnow_signals_guard(void) {
    struct sigaction now;
    if (!jvm_handles || __sigaction(SIGSEGV, NULL, &now) != 0 || reaches_jvm(&now)) return;
    for (size_t i = COUNT(FAULTS); i-- > 0;) {
        if (__sigaction(FAULTS[i], NULL, &now) == 0 && !reaches_jvm(&now)) stand_in_front_of(FAULTS[i], &now);
    }
}

bool winnow_signals_is_interposed(void) { return is_interposed; }

/* Whether the sigaction that the program finds is this library's, as it is when the program links or preloads it. */
static bool defines_hosts_sigaction(void) {
    Dl_info ours, hosts;
    return dladdr((void *)on_fault, &ours) && dladdr(dlsym(dlopen(NULL, RTLD_LAZY), "sigaction"), &hosts) &&
           ours.dli_fbase == hosts.dli_fbase;
}

void winnow_signals_adopt(void *libjvm, bool creating) {
    /* A host that started a JVM of its own keeps the handlers that it has. */
    struct sigaction now;
    if (!creating && (__sigaction(SIGSEGV, NULL, &now) != 0 || !reaches_jvm(&now))) return;
    jvm_process = getpid();
    is_interposed = defines_hosts_sigaction();
    jvm_handles = dlsym(libjvm, "JVM_handle_linux_signal");
    winnow_signals_guard();
}

bool winnow_signals_is_guarded(int number) {
    /* A child of vfork shares this memory, but not the handlers. */
    if (!jvm_handles || is_starting_jvm || getpid() != jvm_process) return false;
    for (size_t i = 0; i < COUNT(FAULTS); i++) {
        if (FAULTS[i] == number) return true;
    }
    return false;
}

int winnow_signals_set(int number, const struct sigaction *action, struct sigaction *old) {
    if (!winnow_signals_is_guarded(number)) return __sigaction(number, action, old);
    struct sigaction before;
    if (__sigaction(number, NULL, &before) != 0) return -1;
    if (before.sa_sigaction == on_fault) before = host_action(number);
    int status = !action               ? 0
                 : reaches_jvm(action) ? __sigaction(number, action, NULL)
                                       : stand_in_front_of(number, action);
    if (old) *old = before;
    return status;
}

void winnow_signals_unblock_faults(void) {
    sigset_t faults;
    sigemptyset(&faults);
    for (size_t i = 0; i < COUNT(FAULTS); i++) sigaddset(&faults, FAULTS[i]);
    pthread_sigmask(SIG_UNBLOCK, &faults, NULL);
}

int winnow_signals_start_thread(void *(*run)(void *), void *argument, size_t stack_bytes) {
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT(FAULTS); i++) sigdelset(&blocked, FAULTS[i]);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_t thread;
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    int error = pthread_create(&thread, &attributes, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return error;
}

/* ---- The other signals. The JVM sets handlers for some as it starts, and can do without all of them. ---- */

static struct sigaction before_start[NSIG];
static char **host_environment, **start_environment;

/*
 * The JVM's threads unblock the signal that its profilers use, which is SIGUSR2 unless a variable names another. The
 * variable goes into a copy of the environment, since setenv may free the array under another thread's getenv.
 */
static void move_profiling_signal(void) {
    static char variable[32];
    snprintf(variable, sizeof variable, "_JAVA_SR_SIGNUM=%d", SIGRTMAX - 3);
    size_t count = 0;
    host_environment = environ;
    while (host_environment && host_environment[count]) count++;
    start_environment = calloc(count + 2, sizeof *start_environment);
    if (!start_environment) return;
    if (count) memcpy(start_environment, host_environment, count * sizeof *start_environment);
    start_environment[count] = variable;
    environ = start_environment;
}

void winnow_signals_before_start(void) {
    is_starting_jvm = true;
    for (int number = 1; number < NSIG; number++) __sigaction(number, NULL, &before_start[number]);
    move_profiling_signal();
}

static bool is_in_java_runtime(void (*handler)(int)) {
    Dl_info place;
    const char *file = dladdr((void *)handler, &place) ? strrchr(place.dli_fname, '/') : NULL;
    return file && (strcmp(file, "/libjvm.so") == 0 || strcmp(file, "/libnio.so") == 0);
}

void winnow_signals_after_start(void) {
    if (environ == start_environment) environ = host_environment;
    for (int number = 1; number < NSIG; number++) {
        struct sigaction now;
        /* The JVM may send itself a real-time signal, whose default action would end the process. */
        bool is_spare = number >= SIGRTMIN && before_start[number].sa_handler == SIG_DFL;
        if (!is_spare && __sigaction(number, NULL, &now) == 0 && now.sa_handler != before_start[number].sa_handler &&
            is_in_java_runtime(now.sa_handler)) {
            __sigaction(number, &before_start[number], NULL);
        }
    }
}
