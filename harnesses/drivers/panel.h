/* The drivers under test, each in a worker of its own. */
#pragma once

#include "harnesses/drivers/job.h"
#include "harnesses/drivers/names.h"

/* A bit for each driver, by its index. */
typedef uint32_t driver_set;

#define foreach_driver(index, set)                                                                 \
    for (uint32_t index = 0; (index) < MAX_WORKERS; (index)++)                                     \
        if ((set) >> (index)&1)

struct panel {
    uint32_t count;
    struct driver_identity drivers[MAX_WORKERS];
    json_t *descriptions[MAX_WORKERS];
    char *profiles[MAX_WORKERS];
    struct worker workers[MAX_WORKERS];
    struct worker optimizer;
};

/* `names` is a list of configurations and parts of devices' names. NULL or "" stands for every
 * configuration, or else every device. Returns NULL with a message unless all of them start. */
struct panel *panel_open(const char *names, struct message *why);
void panel_close(struct panel *panel);

static inline driver_set panel_all(const struct panel *panel)
{
    return (driver_set)(((uint64_t)1 << panel->count) - 1);
}

bool panel_gives_listings(const struct panel *panel, uint32_t driver);

/* All work at once. It replaces their answers, which are by index, and leaves the others'. */
void panel_ask(struct panel *panel, driver_set asked, const struct job *job,
               struct answer *answers);
/* For one driver, in a new process, so that no earlier job has a part in the answer. */
void panel_ask_alone(struct panel *panel, uint32_t driver, const struct job *job,
                     struct answer *answers);

/* With -O. Has no words if the optimizer refuses, crashes or is slow. */
struct words panel_optimize(struct panel *panel, struct words module, const char *env);
