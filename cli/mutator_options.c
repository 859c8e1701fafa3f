#include "cli/mutator_options.h"

#include "cli/device.h"

#include <stdio.h>
#include <stdlib.h>

struct spvmut *open_given_mutator(struct mutator_options *given, uint64_t *seed,
                                  struct message *report)
{
    if (!given->output)
        refuse("name an output file with -o");
    *seed = parse_number("--seed", given->seed ? given->seed : "0", 0, UINT64_MAX);
    given->options.check = given->check;
    struct spvmut_options options = given->options;
    char *of_driver = profile_of_driver(options.profile);
    options.profile = of_driver ? of_driver : options.profile;
    struct spvmut *mutator = open_mutator(options, report);
    free(of_driver);
    return mutator;
}

void describe_steps(const struct spvmut *mutator, const struct mutator_options *given,
                    const char *path)
{
    const char *steps = given->options.steps;
    size_t count = 0;
    for (const char *name; (name = spvmut_applied_step(mutator, count)); count++)
        if (given->verbose)
            puts(name);
    if (steps && count < strtoull(steps, NULL, 10))
        fprintf(
            stderr,
            "spirv-mutate: %s: stopped after %zu of %s steps (no more apply within the budget)\n",
            path, count, steps);
}
