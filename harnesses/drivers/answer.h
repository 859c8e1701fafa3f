/* Who a driver is, and what it made of one job. */
#pragma once

#include "harnesses/targets/driver_results.h"
#include "harnesses/targets/spirv_tools.h"

#include <stdlib.h>

struct driver_identity {
    char name[256];    /* as `--on` takes it */
    char version[512]; /* the device, its driver and that one's version */
    uint32_t subgroup_size;
    bool can_run; /* else it only compiles */
};

enum answer_status {
    ANSWER_NONE,    /* it was not asked */
    ANSWER_SKIPPED, /* the module is not legal work for it */
    ANSWER_REFUSED,
    ANSWER_COMPILED,
    ANSWER_RAN,
    /* From here on, its worker has ended. */
    ANSWER_CRASH,
    ANSWER_HANG,
    ANSWER_OUT_OF_MEMORY,
    ANSWER_DEVICE_LOST,
    ANSWER_STATUSES
};

/* Its pointers are from malloc, or NULL. */
struct answer {
    enum answer_status status;
    struct message reason; /* why it was skipped or refused; for a failure, its signature */
    uint8_t *results;
    size_t size;
    char *log; /* what the driver printed */
    char *listing;
};

/* A stored format. For a failure, it is the kind of the finding. */
static inline const char *answer_status_name(enum answer_status status)
{
    static const char *const names[ANSWER_STATUSES] = {"none",     "skipped",       "refused",
                                                       "compiled", "ran",           "crash",
                                                       "hang",     "out-of-memory", "device-lost"};
    return names[status];
}

static inline bool answer_is_failure(const struct answer *answer)
{
    return answer->status >= ANSWER_CRASH;
}

static inline bool answers_are_equal(const struct answer *a, const struct answer *b)
{
    return a->status == b->status && !strcmp(a->reason.text, b->reason.text) &&
           a->size == b->size && (!a->size || !memcmp(a->results, b->results, a->size));
}

static inline struct driver_results answer_results(const struct answer *answer)
{
    return (struct driver_results){answer->results, answer->size};
}

static inline void answer_clear(struct answer *answer)
{
    free(answer->results);
    free(answer->log);
    free(answer->listing);
    *answer = (struct answer){0};
}
