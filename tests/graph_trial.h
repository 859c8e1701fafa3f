/* Makes a module that walks through a graph, and checks that it takes the expected path. */
#pragma once

#include "harnesses/drivers/panel.h"
#include "mutator/steps/structure/graph.h"

struct graph_trial {
    const struct graph *graph;
    const struct graph *written; /* to plant a fault: what the code follows instead, or NULL */
    uint64_t seed;
    uint32_t nesting;

    /* Results. The module lasts as long as the arena. */
    struct words module;
    struct structure structure;
    struct problem failure;
    bool reports_wrong_path; /* it ran, and its own check came out false */
};

/* Both return false with a failure. */
bool graph_trial_run(struct arena *arena, struct graph_trial *trial);
/* On a driver, for the latest trial, which has passed. */
bool graph_trial_repeat(struct graph_trial *trial, struct panel *driver);
