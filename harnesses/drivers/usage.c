#include "harnesses/drivers/usage.h"

#include "harnesses/support/clock.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct line {
    char text[128];
};

static struct line start_of(const char *path)
{
    struct line line = {""};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return line;
    ssize_t length = read(file, line.text, sizeof line.text - 1);
    close(file);
    return length > 0 ? line : (struct line){""};
}

size_t usage_resident_bytes(pid_t process)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/statm", process);
    struct line line = start_of(path);
    const char *second = strchr(line.text, ' ');
    return second ? (size_t)(strtol(second, NULL, 10) * getpagesize()) : 0;
}

double usage_processor_seconds(pid_t process)
{
    clockid_t clock;
    return clock_getcpuclockid(process, &clock) == 0 ? seconds_on(clock) : 0;
}

bool usage_is_runnable(pid_t process)
{
    char pattern[64];
    snprintf(pattern, sizeof pattern, "/proc/%d/task/*/stat", process);
    glob_t threads;
    if (glob(pattern, GLOB_NOSORT, NULL, &threads) != 0)
        return false;
    bool is_runnable = false;
    for (size_t i = 0; i < threads.gl_pathc && !is_runnable; i++) {
        struct line line = start_of(threads.gl_pathv[i]);
        /* The state follows the thread's name, which may hold a parenthesis too. */
        const char *after_name = strrchr(line.text, ')');
        is_runnable = after_name && !strncmp(after_name, ") R", strlen(") R"));
    }
    globfree(&threads);
    return is_runnable;
}
