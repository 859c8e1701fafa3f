/* The options that mutate and generate share. */
#pragma once

#include "cli/command.h"

struct mutator_options {
    struct spvmut_options options;
    const char *output, *seed;
    int check, verbose;
};

/* clang-format off */
#define MUTATOR_OPTIONS(given, steps_help)                                                         \
    {"output", 'o', POPT_ARG_STRING, &(given).output, 0, "where to write the module", "OUT"},      \
    {"seed", 0, POPT_ARG_STRING, &(given).seed, 0, "the random seed (default 0)", "N"},            \
    {"steps", 0, POPT_ARG_STRING, &(given).options.steps, 0, steps_help, "N"},                     \
    {"level", 0, POPT_ARG_STRING, &(given).options.level, 0,                                       \
     "equivalent, valid (the default) or near-valid", "L"},                                        \
    {"only", 0, POPT_ARG_STRING, &(given).options.only, 0,                                         \
     "use only these steps or families", "STEP,..."},                                              \
    {"skip", 0, POPT_ARG_STRING, &(given).options.skip, 0,                                         \
     "leave out these steps or families", "STEP,..."},                                             \
    {"budget", 0, POPT_ARG_STRING, &(given).options.budget, 0,                                     \
     "such as bytes=16384,nesting=4", "BOUNDS"},                                                   \
    {"profile", 0, POPT_ARG_STRING, &(given).options.profile, 0,                                   \
     "what steps may add: any (the default), original, vulkan1.0 to 1.4, webgpu, a file or a "     \
     "driver", "NAME"},                                                                            \
    {"check", 0, POPT_ARG_NONE, &(given).check, 0, "run the checker after every step", NULL},      \
    {"verbose", 'v', POPT_ARG_NONE, &(given).verbose, 0, "print the steps applied", NULL}
/* clang-format on */

/* Refuses wrong or missing options. */
struct spvmut *open_given_mutator(struct mutator_options *given, uint64_t *seed,
                                  struct message *report);
/* Prints the last call's steps if asked to, and warns if they were too few. */
void describe_steps(const struct spvmut *mutator, const struct mutator_options *given,
                    const char *path);
