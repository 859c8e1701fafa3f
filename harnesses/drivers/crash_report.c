#include "harnesses/drivers/crash_report.h"

#include "harnesses/crash_log.h"
#include "mutator/ir/arena.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    MAX_FRAMES = 32,
    HANDLER_FRAMES = 2, /* its own, and the signal's trampoline */
    STACK_BYTES = 1 << 17,
    STACK_END_BYTES = 1 << 20,
};

/* With no lock and no allocation, since the crash may have come inside either. */
__attribute__((format(printf, 1, 2))) static void say(const char *pattern, ...)
{
    char line[1024];
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(line, sizeof line, pattern, arguments);
    va_end(arguments);
    if (write(STDERR_FILENO, line, strlen(line)) < 0)
        _exit(1);
}

static void print_frame(int number, void *address)
{
    Dl_info place;
    if (!dladdr(address, &place))
        say("    #%d %p in generated-code\n", number, address);
    else
        say("    #%d %p %s%s (%s+0x%tx)\n", number, address, place.dli_sname ? "in " : "",
            place.dli_sname ? place.dli_sname : "", place.dli_fname,
            (char *)address - (char *)place.dli_fbase);
}

static uintptr_t stack_end; /* of the main thread, roughly */

static bool is_overflow(int signal_number, const siginfo_t *info)
{
    return signal_number == SIGSEGV && stack_end &&
           (uintptr_t)info->si_addr - (stack_end - STACK_END_BYTES) <
               2 * (uintptr_t)STACK_END_BYTES;
}

static void report(int signal_number, siginfo_t *info, void *context)
{
    /* Several of a driver's threads may crash together. */
    static atomic_flag is_reporting = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&is_reporting))
        pause();
    say("\n" WORKER_CRASH_REPORT "signal %d\n%s", signal_number,
        is_overflow(signal_number, info) ? STACK_OVERFLOW_REPORT "\n" : "");
    void *frames[MAX_FRAMES];
    int count = backtrace(frames, MAX_FRAMES);
    for (int i = HANDLER_FRAMES; i < count; i++)
        print_frame(i - HANDLER_FRAMES, frames[i]);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

void crash_report_install(void)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    static char stack[STACK_BYTES];
    void *frame;
    backtrace(&frame, 1); /* its first call loads a library */
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        stack_end = (uintptr_t)__builtin_frame_address(0) - limit.rlim_cur;
    struct sigaction action = {.sa_sigaction = report, .sa_flags = SA_ONSTACK | SA_SIGINFO};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &action, NULL);
}
