#include "winnow_jvm.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <jni.h>
#include <limits.h>
#include <locale.h>
#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "winnow_signals.h"

enum {
    /* HotSpot keeps 96 KiB of each stack for itself, and loading a class takes some more. */
    LEAST_FREE_STACK = 160 << 10,
    LARGEST_MAIN_STACK = 256 << 20,
    BOOT_STACK = 2 << 20,
    MOST_ADDED_OPTIONS = 64,
    MOST_OPTIONS = 256,
};

static const size_t AMPLE_ADDRESS_SPACE = 8ul << 30, ADDRESS_SPACE_BESIDE_HEAP = 768ul << 20;

static const char FORKED[] = "Winnow cannot run in a child that was forked after its JVM started: "
                             "call exec, or fork before the first use";

static JavaVM *vm;
static bool forked;            /* since this library was loaded */
static bool orphaned;          /* forked after the start began, so the JVM's threads are gone */
static atomic_bool begun, ended;
static char failure[1024];
static size_t main_stack = SIZE_MAX;
static pthread_key_t detacher;
static pthread_mutex_t start_lock = PTHREAD_MUTEX_INITIALIZER;
static char lib_directory[PATH_MAX];
static char jar_path[PATH_MAX + NAME_MAX + 8];

static jint fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure, sizeof failure, format, arguments);
    va_end(arguments);
    return JNI_ERR;
}

static void note_fork(void) {
    forked = true;
    orphaned = begun;
}

__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(NULL, NULL, note_fork); }

/* ---- Starting the JVM. All of it runs on a thread of its own, which a failed start never leaves. ---- */

static sem_t boot_over;
static char jvm_output[512];
static bool output_wanted;
static char *added_options[MOST_ADDED_OPTIONS + 1];

static jint JNICALL on_output(FILE *stream, const char *format, va_list arguments) {
    char text[4096];
    int length = vsnprintf(text, sizeof text, format, arguments);
    if (!ended) strncat(jvm_output, text, sizeof jvm_output - 1 - strlen(jvm_output));
    if (output_wanted) fputs(text, stream);
    return length;
}

/* HotSpot ends the process when these hooks return, so during the start they do not. */
static void JNICALL on_abort(void) {
    if (ended) return;
    fail("the JVM did not start: %s", jvm_output);
    sem_post(&boot_over);
    for (;;) pause();
}

static void JNICALL on_exit_call(jint status) {
    (void)status;
    on_abort();
}

/* Under a tight limit on address space, shrinks what is reserved and seldom used. Returns whether a JVM then fits. */
static bool fit_address_space(char *heap_option, size_t size) {
    struct rlimit limit;
    getrlimit(RLIMIT_AS, &limit);
    if (limit.rlim_cur >= AMPLE_ADDRESS_SPACE) return true;
    size_t heap = limit.rlim_cur / 8, needed = heap + ADDRESS_SPACE_BESIDE_HEAP;
    void *room = mmap(NULL, needed, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (room == MAP_FAILED) {
        snprintf(jvm_output, sizeof jvm_output, "it needs %zu MB of free address space (ulimit -v)", needed >> 20);
        return false;
    }
    munmap(room, needed);
    snprintf(heap_option, size, "-Xmx%zum", heap >> 20);
    mallopt(M_ARENA_MAX, 2); /* or malloc reserves 64 MB for each of the JVM's threads */
    return true;
}

static jint create_jvm(void *libjvm, JNIEnv **env) {
    /* HotSpot cuts the stack of the host's main thread down to -Xss. */
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    main_stack = limit.rlim_cur < LARGEST_MAIN_STACK ? limit.rlim_cur : LARGEST_MAIN_STACK;
    char stack_option[32];
    snprintf(stack_option, sizeof stack_option, "-Xss%zuk", main_stack < 1 << 20 ? 1024 : main_stack >> 10);

    char heap_option[32] = "-XX:MaxRAMPercentage=25";
    if (!fit_address_space(heap_option, sizeof heap_option)) return JNI_ENOMEM;

    /* An ahead-of-time cache only links the classes that are on the class path. */
    char class_path[sizeof jar_path + 32];
    snprintf(class_path, sizeof class_path, "-Djava.class.path=%s", jar_path);

    JavaVMOption options[MOST_OPTIONS] = {
        {"vfprintf", (void *)on_output},
        {"abort", (void *)on_abort},
        {"exit", (void *)on_exit_call},
        {"-Xrs", NULL}, /* SIGINT, SIGTERM, SIGHUP and SIGQUIT stay the host's */
        {"-XX:+AllowUserSignalHandlers", NULL}, /* on_fault stays, and hands the JVM its faults */
        {"-Xlog:disable", NULL},
        {"-XX:-UsePerfData", NULL},
        {"-XX:-MaxFDLimit", NULL},
        {"-XX:+UseSerialGC", NULL},
#ifdef WINNOW_SERVER /* which is there for the index, and can spare more */
        {"-Xms96m", NULL},
        {"-Xmn64m", NULL},
#else
        {"-Xms24m", NULL},
        {"-Xmn16m", NULL},
#endif
        {"-XX:MaxDirectMemorySize=1024t", NULL}, /* vectors lie outside the heap, and its cap is not theirs */
        {"--enable-native-access=ALL-UNNAMED", NULL},
        {"-XX:CompressedClassSpaceSize=64m", NULL}, /* in place of 1 GB of address space */
        {"-XX:ReservedCodeCacheSize=128m", NULL},
        /*
         * SIMD loops run a hundred times slower until C2 has compiled them, so they go first. Left alone, C2 spends its
         * first second on the Vector API's own methods, which no compiled loop calls. A limit of one node makes it give
         * up on those, where excluding them would also keep them from being inlined.
         */
        {"-XX:CompileCommand=quiet", NULL},
        {"-XX:CompileCommand=CompileThresholdScaling,io/winnow/internal/kernel/Simd*.*,0.05", NULL},
        {"-XX:CompileCommand=MaxNodeLimit,jdk/incubator/vector/*.*,1", NULL},
        {"-XX:CompileCommand=MaxNodeLimit,jdk/internal/vm/vector/*.*,1", NULL},
        {heap_option, NULL},
        {stack_option, NULL},
        {class_path, NULL},
    };
    JavaVMInitArgs arguments = {.version = JNI_VERSION_10, .options = options};
    while (options[arguments.nOptions].optionString) arguments.nOptions++;
    for (char **added = added_options; *added; added++) options[arguments.nOptions++].optionString = *added;

    const char *asked = secure_getenv("WINNOW_JAVA_OPTS");
    char *words = strdup(asked ? asked : ""), *rest = NULL;
    if (!words) return JNI_ENOMEM;
    for (char *word = strtok_r(words, " \t", &rest); word && arguments.nOptions < MOST_OPTIONS;
         word = strtok_r(NULL, " \t", &rest)) {
        options[arguments.nOptions++].optionString = word;
        output_wanted = true;
    }
    jint (*create)(JavaVM **, JNIEnv **, void *) = dlsym(libjvm, "JNI_CreateJavaVM");
    jint status = create ? create(&vm, env, &arguments) : JNI_ERR;
    free(words);
    return status;
}

/* Whether the JVM's own threads exist here, which they do not in a forked child. */
static bool jvm_is_alive(void) {
    DIR *threads = opendir("/proc/self/task");
    bool found = false;
    for (struct dirent *thread; threads && !found && (thread = readdir(threads));) {
        char path[PATH_MAX], name[32];
        snprintf(path, sizeof path, "/proc/self/task/%s/comm", thread->d_name);
        FILE *file = fopen(path, "re");
        if (!file) continue;
        found = fgets(name, sizeof name, file) && strcmp(name, "VM Thread\n") == 0;
        fclose(file);
    }
    if (threads) closedir(threads);
    return found;
}

static bool find_jvm(void *libjvm) {
    jint (*list)(JavaVM **, jsize, jsize *) = dlsym(libjvm, "JNI_GetCreatedJavaVMs");
    jsize count = 0;
    return list && list(&vm, 1, &count) == JNI_OK && count > 0;
}

/* Returns JNI_OK for a JVM that it created, JNI_EEXIST for one that it joined, and otherwise JNI_ERR. */
static jint open_jvm(JNIEnv **env) {
    void *libjvm = dlopen("libjvm.so", RTLD_NOW | RTLD_NOLOAD);
    if (!libjvm) {
        char path[PATH_MAX + 64];
        snprintf(path, sizeof path, "%s/../runtime/lib/server/libjvm.so", lib_directory);
        libjvm = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
        if (!libjvm) return fail("Winnow's Java runtime must lie in runtime/, beside lib/: %s", dlerror());
    }
    bool exists = find_jvm(libjvm);
    winnow_signals_adopt(libjvm, !exists);
    jint status = exists ? JNI_EEXIST : create_jvm(libjvm, env);
    if (status == JNI_OK) return JNI_OK;
    if (status == JNI_EEXIST) {
        if (forked && !jvm_is_alive()) return fail("%s", FORKED);
        /* Another library may be starting it at this moment. */
        for (int tries = 0; !find_jvm(libjvm); tries++) {
            if (tries == 3000) return fail("the JVM that another library began has not started");
            usleep(10000);
        }
        status = (*vm)->AttachCurrentThreadAsDaemon(vm, (void **)env, NULL);
        if (status == JNI_OK) return JNI_EEXIST;
    }
    return fail("the JVM did not start (JNI error %d): %s", (int)status, jvm_output);
}

/* ---- Loading the entry class ---- */

/* Calls a method that returns an object; "<init>" constructs, and a NULL target means static. */
static jobject call(JNIEnv *env, const char *class_name, jobject target, const char *name, const char *type, ...) {
    if ((*env)->ExceptionCheck(env)) return NULL;
    jclass class = (*env)->FindClass(env, class_name);
    if (!class) return NULL;
    bool constructs = name[0] == '<';
    jmethodID method = (target || constructs ? (*env)->GetMethodID : (*env)->GetStaticMethodID)(env, class, name, type);
    if (!method) return NULL;
    va_list arguments;
    va_start(arguments, type);
    jobject result = constructs ? (*env)->NewObjectV(env, class, method, arguments)
                     : target   ? (*env)->CallObjectMethodV(env, target, method, arguments)
                                : (*env)->CallStaticObjectMethodV(env, class, method, arguments);
    va_end(arguments);
    return (*env)->ExceptionCheck(env) ? NULL : result;
}

/* NewStringUTF would garble characters past U+FFFF. */
static jobject text(JNIEnv *env, const char *utf8) {
    jsize length = (jsize)strlen(utf8);
    jbyteArray bytes = (*env)->ExceptionCheck(env) ? NULL : (*env)->NewByteArray(env, length);
    if (bytes) (*env)->SetByteArrayRegion(env, bytes, 0, length, (const jbyte *)utf8);
    return call(env, "java/lang/String", NULL, "<init>", "([B)V", bytes);
}

/* Readies a JVM of our own, and returns the loader of its class path. */
static jobject prepare_own_jvm(JNIEnv *env) {
    /* Named at the start, an incubator module prints a warning and keeps the archived module graph from use. */
    call(env, "jdk/internal/module/Modules", NULL, "loadModule", "(Ljava/lang/String;)Ljava/lang/Module;",
         text(env, "jdk.incubator.vector"));
    /* This class sets a signal handler when it is initialized, which must happen while that can be undone. */
    if (!(*env)->ExceptionCheck(env)) (*env)->FindClass(env, "sun/nio/ch/NativeThread");
    return call(env, "java/lang/ClassLoader", NULL, "getSystemClassLoader", "()Ljava/lang/ClassLoader;");
}

/* Returns a loader that the classes of another's JVM cannot disturb. */
static jobject separate_loader(JNIEnv *env) {
    jclass url_class = (*env)->FindClass(env, "java/net/URL");
    jobject file = call(env, "java/io/File", NULL, "<init>", "(Ljava/lang/String;)V", text(env, jar_path));
    jobject uri = call(env, "java/io/File", file, "toURI", "()Ljava/net/URI;");
    jobject url = call(env, "java/net/URI", uri, "toURL", "()Ljava/net/URL;");
    jobjectArray urls = url ? (*env)->NewObjectArray(env, 1, url_class, url) : NULL;
    jobject parent = call(env, "java/lang/ClassLoader", NULL, "getPlatformClassLoader", "()Ljava/lang/ClassLoader;");
    return call(env, "java/net/URLClassLoader", NULL, "<init>", "([Ljava/net/URL;Ljava/lang/ClassLoader;)V", urls,
                parent);
}

struct entry {
    const char *class_name;
    void *argument;
};

static void run_entry(JNIEnv *env, jobject loader, const struct entry *wanted) {
    jclass entry = call(env, "java/lang/ClassLoader", loader, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;",
                        text(env, wanted->class_name));
    if (entry) entry = (*env)->NewGlobalRef(env, entry);
    jmethodID start = entry ? (*env)->GetStaticMethodID(env, entry, "start", "(J)V") : NULL;
    if (start) (*env)->CallStaticVoidMethod(env, entry, start, (jlong)(intptr_t)wanted->argument);

    jthrowable thrown = (*env)->ExceptionOccurred(env);
    if (start && !thrown) return;
    (*env)->ExceptionClear(env);
    jstring why = thrown ? call(env, "java/lang/Object", thrown, "toString", "()Ljava/lang/String;") : NULL;
    const char *chars = why ? (*env)->GetStringUTFChars(env, why, NULL) : NULL;
    fail("Winnow could not be loaded from %s, which needs Java 25: %s", jar_path, chars ? chars : "out of memory");
    if (chars) (*env)->ReleaseStringUTFChars(env, why, chars);
    (*env)->ExceptionClear(env);
}

/* ---- The entry points ---- */

/* A file that is held open beside the JVM's own, at a position that no other would have. */
static int sentinel = -1;
static const off_t SENTINEL_POSITION = 0x57696E6E;

/* At load time, because the name may be relative and the host may change its directory later. */
__attribute__((constructor)) static void find_lib_directory(void) {
    Dl_info self;
    if (dladdr((void *)find_lib_directory, &self) && realpath(self.dli_fname, lib_directory)) {
        *strrchr(lib_directory, '/') = '\0';
    }
}

static void *boot(void *entry) {
    /* The JVM takes the encoding of file names from this thread's locale, and ASCII would refuse many. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (utf8) uselocale(utf8);
    JNIEnv *env = NULL;
    winnow_signals_before_start();
    jint opened = open_jvm(&env);
    if (opened != JNI_ERR) {
        run_entry(env, opened == JNI_OK ? prepare_own_jvm(env) : separate_loader(env), entry);
        (*vm)->DetachCurrentThread(vm);
        sentinel = open(jar_path, O_RDONLY | O_CLOEXEC);
        lseek(sentinel, SENTINEL_POSITION, SEEK_SET);
    }
    uselocale(LC_GLOBAL_LOCALE);
    if (utf8) freelocale(utf8);
    sem_post(&boot_over);
    return NULL;
}

static void detach(void *unused) {
    (void)unused;
    if (!orphaned) (*vm)->DetachCurrentThread(vm);
}

static void boot_and_wait(struct entry *entry) {
    /* The JVM holds pointers into this library for good. */
    Dl_info self;
    if (dladdr((void *)boot, &self)) dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE);
    pthread_key_create(&detacher, detach);
    sem_init(&boot_over, 0, 0);

    char *locale = strdup(setlocale(LC_ALL, NULL));

    int error = winnow_signals_start_thread(boot, entry, BOOT_STACK);
    if (error) {
        fail("no thread to start the JVM on: %s", strerror(error));
    } else {
        while (sem_wait(&boot_over) != 0) continue;
        winnow_signals_after_start();
    }
    if (locale) setlocale(LC_ALL, locale);
    free(locale);
}

bool winnow_jvm_add_option(const char *option) {
    if (begun) return false;
    pthread_mutex_lock(&start_lock);
    size_t count = 0;
    while (added_options[count]) count++;
    bool added = !ended && count < MOST_ADDED_OPTIONS && (added_options[count] = strdup(option));
    pthread_mutex_unlock(&start_lock);
    return added;
}

const char *winnow_jvm_start(const char *jar, const char *entry_class, void *argument) {
    if (orphaned) return FORKED;
    if (!ended) {
        begun = true;
        pthread_mutex_lock(&start_lock);
        if (!ended) {
            snprintf(jar_path, sizeof jar_path, "%s/java/%s", lib_directory, jar);
            boot_and_wait(&(struct entry){entry_class, argument});
        }
        ended = true;
        pthread_mutex_unlock(&start_lock);
    }
    return failure[0] ? failure : NULL;
}

bool winnow_jvm_fits_stack(void) {
    static _Thread_local uintptr_t stack_low, stack_high;
    if (!stack_high) {
        pthread_attr_t attributes;
        void *low;
        size_t size;
        if (pthread_getattr_np(pthread_self(), &attributes) != 0) return false;
        pthread_attr_getstack(&attributes, &low, &size);
        pthread_attr_destroy(&attributes);
        stack_high = (uintptr_t)low + size;
        stack_low = stack_high - (gettid() == getpid() && size > main_stack ? main_stack : size);
    }
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return here >= stack_low + LEAST_FREE_STACK && here <= stack_high;
}

const char *winnow_jvm_enter(void) {
    if (orphaned) return FORKED;
    if (!winnow_jvm_fits_stack()) return "Winnow needs 160 KiB of free stack, on the thread's own stack";
    if (!winnow_signals_is_interposed()) winnow_signals_guard(); /* half of what a call costs */

    /* An upcall would attach the thread by itself, but it ends the process if that fails. */
    JNIEnv *env;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10) != JNI_OK) {
        if ((*vm)->AttachCurrentThreadAsDaemon(vm, (void **)&env, NULL) != JNI_OK) {
            return "the JVM has no memory to take on this thread";
        }
        pthread_setspecific(detacher, vm);
    }
    return NULL;
}

const char *winnow_jvm_check_host(void) {
    winnow_signals_unblock_faults();
    if (winnow_signals_is_interposed()) winnow_signals_guard(); /* for a handler that was set by a bare system call */
    static atomic_bool files_are_gone;
    if (sentinel >= 0 && lseek(sentinel, 0, SEEK_CUR) != SENTINEL_POSITION) files_are_gone = true;
    return files_are_gone ? "the process has closed the file descriptors of Winnow's JVM: "
                            "close descriptors before the first use, or only those that you opened"
                          : NULL;
}
