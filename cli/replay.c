#include "cli/step_log.h"
#include "cli/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *output, *log_path, *donor_path, *env;

static const struct poptOption table[] = {
    {"log", 0, POPT_ARG_STRING, &log_path, 0, "what mutate --log wrote", "FILE"},
    {"output", 'o', POPT_ARG_STRING, &output, 0, "where to write the mutant", "OUT"},
    {"donor", 0, POPT_ARG_STRING, &donor_path, 0, "the donor, if mutate had one", "FILE"},
    TARGET_ENV_OPTION(env),
    POPT_AUTOHELP POPT_TABLEEND,
};

/* A log that has lost such a line allows anything. */
static bool is_as_logged(const char *log, const char *name, const uint8_t *data, size_t size)
{
    char *line = log_hash_line(name, data, size);
    bool matches = strstr(log, line);
    line[strlen(name) + 2] = '\0';
    matches |= !strstr(log, line);
    free(line);
    return matches;
}

int command_replay(int argc, const char **argv)
{
    char *path = parse_arguments(argc, argv, table, "IN --log FILE -o OUT [OPTION...]");
    if (!output || !log_path)
        refuse("name the log with --log, and an output file with -o");
    struct input input = read_input(path, env);
    struct input donor = read_donor(donor_path);
    struct input log_bytes = read_bytes(log_path);
    char *log = decode_text((char *)log_bytes.data, log_bytes.size);
    if (!log)
        refuse("%s: it is no text, so no log of steps", log_path);
    if (!is_as_logged(log, "input", input.data, input.size))
        refuse("%s: the log is of another module, or of another --target-env", path);
    if (!is_as_logged(log, "donor", donor.data, donor.size))
        refuse("%s: give the same --donor as to mutate", log_path);

    struct message report;
    struct spvmut *mutator = open_mutator((struct spvmut_options){0}, &report);
    struct spvmut_bytes mutant;
    spvmut_set_donor(mutator, donor.data, donor.size);
    enum spvmut_status status = spvmut_replay(mutator, input.data, input.size, log, &mutant);
    if (status == SPVMUT_BAD_MODULE || status == SPVMUT_BAD_SETTINGS)
        refuse("%s: %s", status == SPVMUT_BAD_MODULE ? path : log_path, report.text);
    bool is_same = status == SPVMUT_OK && is_as_logged(log, "output", mutant.data, mutant.size);
    if (status == SPVMUT_OK)
        write_output(output, mutant);
    if (!is_same)
        fprintf(stderr, "spirv-mutate: %s: %s\n", log_path,
                status ? report.text
                       : "the mutant differs, so the log was edited or is of another release");
    spvmut_destroy(mutator);
    free(log);
    free(log_bytes.data);
    free(donor.data);
    free(input.data);
    free(path);
    return is_same ? EXIT_CLEAN : EXIT_INCONCLUSIVE;
}
