/* What a driver's worker is asked, and what it replies. */
#pragma once

#include "harnesses/drivers/answer.h"
#include "harnesses/drivers/packet.h"
#include "harnesses/trial.h"

/* With a device's name, it greets with the fields: why it cannot serve or nothing, an identity, a
 * description and a profile. With no argument, the first is followed by each device's name. */
#define DRIVER_WORKER "spirv-mutate-worker"
/* It gets a module and an environment, and replies with the optimized module or nothing. */
#define OPTIMIZER_WORKER "spirv-mutate-optimizer"

struct job {
    struct words module;
    const char *env;
    struct program_options options;
    const struct launch *launch; /* NULL to compile only */
    bool wants_listing;
};

/* A reply's first field. Its reason, results and listing follow. */
struct job_reply {
    enum answer_status status;
    double driver_seconds, own_seconds;
};

/* For the trial's last set. */
struct job job_for_trial(const struct trial *trial, const char *env, bool runs);

void job_put(struct packet *packet, const struct job *job);
/* The job points into the packet and the arena. */
struct job job_take(struct packet *packet, struct arena *arena);
