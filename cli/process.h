/* Child processes, each in a group of its own, so that what they start ends with them. */
#pragma once

#include "harnesses/support/clock.h"

#include <stdbool.h>
#include <sys/types.h>

enum {
    PROCESS_RUNNING = -1,
    PROCESS_NOT_STARTED = 127
};

/* Makes Ctrl-C and SIGTERM end every wait, instead of the program. */
void catch_interrupts(void);
bool was_interrupted(void);
/* For the work that follows an interrupt, which the next one cuts short. */
void forget_interrupts(void);

/* Returns 0 in the child, whose output goes to `log`. */
pid_t process_fork(const char *log);

/* Both lists end with NULL; `environment` holds NAME=VALUE to set and NAME to unset. */
pid_t process_start(const char *const *argv, const char *const *environment, const char *log);

/* The exit status as a shell gives it, or PROCESS_RUNNING at the deadline or an interrupt. */
int process_wait(pid_t process, double deadline);

/* Waits until the deadline for it to end by itself, then kills its whole group. */
void process_end(pid_t process, double deadline);

/* Waits for at most this long, and ends it. Returns as process_wait. */
int process_finish(pid_t process, double seconds);
