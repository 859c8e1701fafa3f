#include "harnesses/recovery.h"

#include "harnesses/crash_log.h"
#include "harnesses/support/files.h"
#include "harnesses/tally.h"
#include "mutator/ir/arena.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <inttypes.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <xxhash.h>

enum {
    MAX_FRAMES = 128,
    HANDLER_FRAMES = 2, /* its own, and the signal's trampoline */
    CRASH_FRAMES = 8,   /* the innermost; enough to get past an assertion's own */
    SLOW_FRAMES = 7,    /* the outermost below the harness, which reach into a pass */
    ALLOCATOR_FRAMES = 12,
    STACK_BYTES = 1 << 17,
    RETRY_MICROSECONDS = 5000,
    /* What an abandoned run had allocated is never freed. */
    MAX_RECOVERIES = 2000,
    MAX_RESIDENT_KIB = 1 << 20,
};

/* In processor time, so that a busy machine makes no suspects. */
#define SLOW_SECONDS 0.5

/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
__attribute__((weak)) void __asan_init(void);

static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGPROF};
static struct sigaction engine_actions[NSIG];
static sigjmp_buf way_back;
static _Thread_local volatile sig_atomic_t is_running;
static void *frames[MAX_FRAMES];
static int frame_count, own_frame_count;

/* It may hold its lock, or have found the heap damaged. */
static bool is_in_allocator(void)
{
    const uintptr_t functions[] = {(uintptr_t)malloc, (uintptr_t)calloc, (uintptr_t)realloc,
                                   (uintptr_t)free};
    Dl_info place;
    for (int i = HANDLER_FRAMES; i < frame_count && i < ALLOCATOR_FRAMES; i++)
        for (size_t j = 0; j < COUNT_OF(functions); j++)
            if ((uintptr_t)frames[i] - functions[j] < 4096 && dladdr(frames[i], &place) &&
                (uintptr_t)place.dli_saddr == functions[j])
                return true;
    return false;
}

static void on_signal(int signal_number, siginfo_t *info, void *context)
{
    if (is_running) {
        frame_count = backtrace(frames, MAX_FRAMES);
        if (!is_in_allocator())
            siglongjmp(way_back, signal_number);
    }
    if (signal_number == SIGPROF)
        return;
    /* The engine takes over. A fault comes again by itself; a signal that was sent does not. */
    sigaction(signal_number, &engine_actions[signal_number], NULL);
    if (info->si_code <= 0)
        raise(signal_number);
}

static void prepare(void)
{
    static char stack[STACK_BYTES];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    own_frame_count = backtrace(frames, MAX_FRAMES); /* its first call also loads a library */
}

/* Only for the run: a crash in the mutator or the engine is theirs to report. */
static void arm(size_t size)
{
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_ONSTACK | SA_SIGINFO | SA_RESTART};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &action, &engine_actions[signals[i]]);
    long limit = (long)(1e6 * seconds_before_hang(SLOW_SECONDS, size / sizeof(uint32_t)));
    struct itimerval timer = {{0, RETRY_MICROSECONDS}, {limit / 1000000, limit % 1000000}};
    setitimer(ITIMER_PROF, &timer, NULL);
}

static void disarm(void)
{
    is_running = false;
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if (signals[i] != SIGPROF) /* one may be on its way */
            sigaction(signals[i], &engine_actions[signals[i]], NULL);
}

/* Where a slow run is caught is chance, but not the way that it went in. */
static uint64_t hash_frames(bool is_slow)
{
    int first = is_slow ? frame_count - own_frame_count - SLOW_FRAMES : HANDLER_FRAMES;
    first = first < HANDLER_FRAMES ? HANDLER_FRAMES : first;
    uint64_t hash = is_slow;
    for (int i = first; i < frame_count && i < first + (is_slow ? SLOW_FRAMES : CRASH_FRAMES);
         i++) {
        /* Within its page, an address is the same wherever its file was loaded. */
        uintptr_t offset = (uintptr_t)frames[i] % 4096;
        hash = XXH3_64bits_withSeed(&offset, sizeof offset, hash);
    }
    return hash;
}

static void save_suspect(const char *folder, bool is_slow, const uint8_t *data, size_t size)
{
    uint64_t count = tally_sighting(hash_frames(is_slow));
    if (!count)
        return;
    char *path = format("%s/%s-%016" PRIx64 "+%" PRIu64, folder, is_slow ? "timeout" : "crash",
                        (uint64_t)XXH3_64bits(data, size), count);
    if (!write_file(path, data, size))
        abort(); /* the engine may still be able to save it */
    free(path);
}

static bool is_worn_out(uint32_t recoveries)
{
    struct rusage usage;
    return recoveries >= MAX_RECOVERIES ||
           (getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_maxrss > MAX_RESIDENT_KIB);
}

void recovery_run(int (*run)(const uint8_t *, size_t), const uint8_t *data, size_t size)
{
    static uint32_t recoveries;
    const char *folder = getenv(RECOVERY_VARIABLE);
    if (!folder || __asan_init) {
        run(data, size);
        return;
    }
    if (!own_frame_count)
        prepare();
    bool is_slow = false;
    switch (sigsetjmp(way_back, 1)) {
    case 0:
        arm(size);
        is_running = true;
        run(data, size);
        disarm();
        return;
    case SIGPROF:
        is_slow = true;
        break;
    default:
        break;
    }
    disarm();
    save_suspect(folder, is_slow, data, size);
    if (is_worn_out(++recoveries))
        _Exit(0); /* the engine starts another worker */
}
