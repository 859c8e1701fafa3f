#include "cli/mutator_options.h"

#include <stdio.h>

static struct mutator_options given;

static const struct poptOption table[] = {
    MUTATOR_OPTIONS(given, "how many steps (default 2 to 13)"),
    POPT_AUTOHELP POPT_TABLEEND,
};

int command_generate(int argc, const char **argv)
{
    parse_arguments(argc, argv, table, NULL);
    struct message report;
    uint64_t seed;
    struct spvmut *mutator = open_given_mutator(&given, &seed, &report);
    struct spvmut_bytes module;
    enum spvmut_status status = spvmut_generate(mutator, SIZE_MAX, seed, &module);
    if (status == SPVMUT_OK) {
        write_output(given.output, module);
        describe_steps(mutator, &given, given.output);
    } else {
        fprintf(stderr, "spirv-mutate: %s\n", report.text);
    }
    spvmut_destroy(mutator);
    return status == SPVMUT_OK ? EXIT_CLEAN : EXIT_INCONCLUSIVE;
}
