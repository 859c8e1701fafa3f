/* Makes a case smaller while it shows the same finding. See docs/reduction.md. */
#pragma once

#include "cli/probe.h"

struct reduction {
    struct probe probe;
    struct question question; /* the best so far, with a module of its own */
    struct sighting sighting; /* what that shows */
    struct words output;      /* what the target writes for it */
    struct passes blamed;     /* the passes that show it in the first module */
    struct message culprit;   /* the pass at fault, unless it is the last one */
    bool refuses_marker;      /* the finding goes if the module gets one */

    void (*save)(const struct reduction *r); /* if set, it is called now and then */
    double saved_at;
    double seconds_to_ask;
    uint64_t *refused; /* hashes of modules that were no good */
};

/* Asks once, and returns whether there is a finding. The deadline may be 0 for none. */
bool reduction_start(struct reduction *r, struct target target, const struct question *question,
                     double deadline);
/* For the optimizer: keeps the first pass that goes wrong, and those that it needs. */
void reduction_blame(struct reduction *r);
/* Blames and reduces. Returns whether it reached its end. */
bool reduction_run(struct reduction *r);
void reduction_free(struct reduction *r);

/* The best module, with the settings that show the finding. It lasts until the next call. */
struct spvmut_bytes reduction_marked(const struct reduction *r);

/* Makes it the best if it shows the same finding. */
bool reduction_try(struct reduction *r, struct words module);

size_t count_instructions(struct words module);
