#pragma once

#include <time.h>

/* 0 if there is no such clock. */
static inline double seconds_on(clockid_t clock)
{
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Seconds from some fixed point. */
static inline double now(void)
{
    return seconds_on(CLOCK_MONOTONIC);
}
