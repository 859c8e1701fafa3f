#include "cli/mutator_options.h"
#include "cli/step_log.h"

#include <stdio.h>
#include <stdlib.h>

static struct mutator_options given;
static const char *env, *donor_path, *log_path;

static const struct poptOption table[] = {
    MUTATOR_OPTIONS(given, "how many steps (default 1 to 16)"),
    {"donor", 0, POPT_ARG_STRING, &donor_path, 0, "a module to take code from", "FILE"},
    {"log", 0, POPT_ARG_STRING, &log_path, 0, "where to write the steps, for replay", "FILE"},
    TARGET_ENV_OPTION(env),
    POPT_AUTOHELP POPT_TABLEEND,
};

int command_mutate(int argc, const char **argv)
{
    char *path = parse_arguments(argc, argv, table, "IN -o OUT [OPTION...]");
    struct message report;
    uint64_t random_seed;
    struct spvmut *mutator = open_given_mutator(&given, &random_seed, &report);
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
        write_output(given.output, mutant);
        describe_steps(mutator, &given, path);
    }
    if (*report.text)
        fprintf(stderr, "spirv-mutate: %s: %s\n", path, report.text);
    spvmut_destroy(mutator);
    free(input.data);
    free(donor.data);
    free(path);
    return status == SPVMUT_OK ? EXIT_CLEAN : EXIT_INCONCLUSIVE;
}
