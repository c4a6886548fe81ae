/* The host's handlers and masks keep working beside the JVM. */
#include "check.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

static float *rows;
static sigjmp_buf recovery;
static volatile sig_atomic_t stray_faults, had_mask;

static void on_stray(UNUSED int number) { stray_faults++; }

static void on_overflow(UNUSED int number) {
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    had_mask = sigismember(&mask, SIGUSR1) && sigismember(&mask, SIGSEGV) && !sigismember(&mask, SIGURG);
    siglongjmp(recovery, 1);
}

static int recurse(volatile int depth) {
    volatile char frame[4096];
    frame[0] = depth;
    return depth < 0 ? 0 : recurse(depth + 1) + frame[0];
}

/* Go's runtime depends on the same: its handlers run on the alternate stack, or not at all. */
static void *overflow(UNUSED void *unused) {
    CHECK(sigaltstack(&(stack_t){.ss_sp = malloc(1 << 17), .ss_size = 1 << 17}, NULL) == 0);
    CHECK(nearest(svs_index_build(euclidean(), rows, 10, E), rows) == 0);
    if (!sigsetjmp(recovery, 1)) recurse(0);
    return NULL;
}

static void starting_changes_no_handler(void) {
    struct sigaction before[NSIG], after, action = {.sa_handler = on_overflow, .sa_flags = SA_ONSTACK};
    sigaddset(&action.sa_mask, SIGUSR1);
    sigaction(SIGSEGV, &action, NULL);
    signal(SIGXFSZ, on_stray), signal(SIGUSR2, on_stray), signal(SIGRTMAX - 2, on_stray),
        signal(SIGRTMAX - 3, on_stray);
    for (int number = 1; number < NSIG; number++) sigaction(number, NULL, &before[number]);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 1 << 20);
    pthread_t thread;
    CHECK(pthread_create(&thread, &attributes, overflow, NULL) == 0 && pthread_join(thread, NULL) == 0 && had_mask);
    for (int number = 1; number < NSIG; number++) {
        CHECK(sigaction(number, NULL, &after) != 0 || after.sa_handler == before[number].sa_handler);
    }
    CHECK(!getenv("_JAVA_SR_SIGNUM"));
}

static size_t two(UNUSED void *self) { return 2; }

static bool set_handler_and_run(UNUSED void *self, void (*task)(void *, size_t), void *job, size_t count,
                                UNUSED svs_error_h error) {
    /* The kernel's own record shows whether the JVM's next fault would go astray. */
    int __sigaction(int, const struct sigaction *, struct sigaction *);
    struct sigaction in_kernel;
    signal(SIGSEGV, on_stray);
    CHECK(__sigaction(SIGSEGV, NULL, &in_kernel) == 0 && in_kernel.sa_handler != on_stray);
    for (size_t i = 0; i < count; i++) task(job, i);
    return true;
}

static void a_handler_set_during_a_build_gets_only_the_hosts_faults(void) {
    svs_index_builder_h builder = euclidean();
    svs_threadpool_ops_t ops = SVS_INIT_THREADPOOL_OPS(two, set_handler_and_run);
    OK(svs_index_builder_set_threadpool_custom(builder, &(svs_threadpool_t){&ops, NULL}, E));
    OK(svs_index_build(builder, rows, 1000, E) && stray_faults == 0);
    raise(SIGSEGV);
    CHECK(stray_faults == 1 && signal(SIGSEGV, SIG_DFL) == on_stray);
}

static void a_handler_set_past_the_library_goes_behind_at_the_next_call(void) {
    int __sigaction(int, const struct sigaction *, struct sigaction *);
    svs_index_h index = svs_index_build(euclidean(), rows, 10, E);
    struct sigaction in_kernel;
    CHECK(__sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_stray}, NULL) == 0);
    CHECK(nearest(index, rows) == 0);
    CHECK(__sigaction(SIGSEGV, NULL, &in_kernel) == 0 && in_kernel.sa_handler != on_stray);
    CHECK(signal(SIGSEGV, SIG_DFL) == on_stray);
}

/* A server blocks every signal and waits for them. No thread of the JVM may take one. */
static void blocked_signals_wait_for_the_host(void) {
    sigset_t all, now;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    OK(svs_index_build(euclidean(), rows, 10, E));
    pthread_sigmask(SIG_BLOCK, NULL, &now);
    CHECK(!sigismember(&now, SIGSEGV));
    const int numbers[] = {SIGUSR2, SIGTERM, SIGQUIT};
    for (int i = 0, taken; i < 3; i++) {
        CHECK(sigismember(&now, numbers[i]) && kill(getpid(), numbers[i]) == 0);
        CHECK(sigwait(&all, &taken) == 0 && taken == numbers[i]);
    }
}

int main(void) {
    rows = random_rows(1000);
    starting_changes_no_handler();
    a_handler_set_during_a_build_gets_only_the_hosts_faults();
    a_handler_set_past_the_library_goes_behind_at_the_next_call();
    blocked_signals_wait_for_the_host();
}
