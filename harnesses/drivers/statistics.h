/* Where a hunt's time goes. All its processes add to one file, which the variable names. */
#pragma once

#include "harnesses/drivers/worker.h"

#include <stdatomic.h>

#define STATISTICS_VARIABLE "SPVMUT_STATISTICS"

typedef _Atomic uint64_t tally;

/* Times are in nanoseconds. */
struct driver_statistics {
    tally whole_time;   /* from each input to the next, so with the mutator and the engine */
    tally tools_time;   /* in SPIRV-Tools */
    tally waiting_time; /* for drivers, less what their workers spent in our code */
    struct driver_tallies {
        tally taken, ran, skipped, failed;
        tally time; /* in the driver, for the jobs that it finished */
    } drivers[MAX_WORKERS];
};

/* This process's own, unless the variable is set at the first call. */
struct driver_statistics *driver_statistics(void);

static inline void tally_seconds(tally *time, double seconds)
{
    *time += seconds > 0 ? (uint64_t)(seconds * 1e9) : 0;
}
