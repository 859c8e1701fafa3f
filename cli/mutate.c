#include "cli/step_log.h"

#include <stdio.h>
#include <stdlib.h>

static struct spvmut_options options;
static const char *output, *seed = "0", *env, *donor_path, *log_path;
static int check, verbose;

static const struct poptOption table[] = {
    {"output", 'o', POPT_ARG_STRING, &output, 0, "where to write the mutant", "OUT"},
    {"seed", 0, POPT_ARG_STRING, &seed, 0, "the random seed (default 0)", "N"},
    {"steps", 0, POPT_ARG_STRING, &options.steps, 0, "how many steps (default 1 to 16)", "N"},
    {"level", 0, POPT_ARG_STRING, &options.level, 0, "equivalent or valid (the default)", "L"},
    {"only", 0, POPT_ARG_STRING, &options.only, 0, "use only these steps or families", "STEP,..."},
    {"skip", 0, POPT_ARG_STRING, &options.skip, 0, "leave out these steps or families", "STEP,..."},
    {"budget", 0, POPT_ARG_STRING, &options.budget, 0, "such as bytes=16384,nesting=4", "BOUNDS"},
    {"profile", 0, POPT_ARG_STRING, &options.profile, 0,
     "what steps may add: any (the default), original, vulkan1.0 to 1.4, webgpu, or a file",
     "NAME"},
    {"donor", 0, POPT_ARG_STRING, &donor_path, 0, "a module to take functions from", "FILE"},
    {"log", 0, POPT_ARG_STRING, &log_path, 0, "where to write the steps, for replay", "FILE"},
    TARGET_ENV_OPTION(env),
    {"check", 0, POPT_ARG_NONE, &check, 0, "run the checker after every step", NULL},
    {"verbose", 'v', POPT_ARG_NONE, &verbose, 0, "print the steps applied", NULL},
    POPT_AUTOHELP POPT_TABLEEND,
};

static void describe_steps(const struct spvmut *mutator, const char *path)
{
    size_t count = 0;
    for (const char *name; (name = spvmut_applied_step(mutator, count)); count++)
        if (verbose)
            puts(name);
    if (options.steps && count < strtoull(options.steps, NULL, 10))
        fprintf(
            stderr,
            "spirv-mutate: %s: stopped after %zu of %s steps (no more apply within the budget)\n",
            path, count, options.steps);
}

int command_mutate(int argc, const char **argv)
{
    char *path = parse_arguments(argc, argv, table, "IN -o OUT [OPTION...]");
    if (!output)
        refuse("name an output file with -o");
    uint64_t random_seed = parse_number("--seed", seed, 0, UINT64_MAX);
    options.check = check;
    struct message report;
    struct spvmut *mutator = open_mutator(options, &report);
    struct input input = read_input(path, env);

    struct input donor = read_donor(donor_path);
    spvmut_set_donor(mutator, donor.data, donor.size);

    struct spvmut_bytes mutant;
    *report.text = '\0';
    enum spvmut_status status =
        spvmut_mutate(mutator, input.data, input.size, SIZE_MAX, random_seed, &mutant);
    if (status == SPVMUT_BAD_MODULE)
        refuse("%s: %s", path, report.text);
    if (status == SPVMUT_OK) {
        if (log_path)
            write_step_log(log_path, mutator, &input, &donor, mutant);
        write_output(output, mutant);
        describe_steps(mutator, path);
    }
    if (*report.text)
        fprintf(stderr, "spirv-mutate: %s: %s\n", path, report.text);
    spvmut_destroy(mutator);
    free(input.data);
    free(donor.data);
    free(path);
    return status == SPVMUT_OK ? EXIT_CLEAN : EXIT_INCONCLUSIVE;
}
