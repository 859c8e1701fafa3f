/* What another process takes of the machine. One that is gone takes nothing. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

size_t usage_resident_bytes(pid_t process);
/* In all its threads, since it started. */
double usage_processor_seconds(pid_t process);
/* Whether one of its threads has a processor or waits for one. */
bool usage_is_runnable(pid_t process);
