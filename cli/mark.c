#include "cli/input.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *output, *env, *opt, *val, *inputs;
static int defined;

static const struct poptOption table[] = {
    {"output", 'o', POPT_ARG_STRING, &output, 0, "where to write the marked module", "OUT"},
    TARGET_ENV_OPTION(env),
    {"opt", 0, POPT_ARG_STRING, &opt, 0, "the spirv-opt flags for fuzz-opt", "FLAGS"},
    {"val", 0, POPT_ARG_STRING, &val, 0, "the spirv-val flags for fuzz-val", "FLAGS"},
    {"inputs", 0, POPT_ARG_STRING, &inputs, 0, "the seed that fills the buffers", "N"},
    {"defined", 0, POPT_ARG_NONE, &defined, 0,
     "promise that it is integer, free of races and defined for all inputs, so that fuzz-vulkan "
     "runs it even where the interpreter cannot",
     NULL},
    POPT_AUTOHELP POPT_TABLEEND,
};

int command_mark(int argc, const char **argv)
{
    char *path = parse_arguments(argc, argv, table, "IN -o OUT [OPTION...]");
    if (!output)
        refuse("name an output file with -o");
    struct input input = read_input(path, env);
    struct spvmut_settings *settings = &input.settings;
    if (opt) {
        set_flags(settings->opt, sizeof settings->opt, "--opt", opt);
        check_passes(settings->opt);
    }
    if (val)
        set_flags(settings->val, sizeof settings->val, "--val", val);
    if (inputs)
        settings->inputs = (uint32_t)parse_number("--inputs", inputs, 0, UINT32_MAX);
    settings->defined |= defined;

    struct message report;
    struct spvmut *mutator = open_mutator((struct spvmut_options){0}, &report);
    struct spvmut_bytes marked;
    if (spvmut_write_settings(mutator, input.data, input.size, settings, &marked))
        refuse("%s: %s", path, report.text);
    write_output(output, marked);
    spvmut_destroy(mutator);
    free(input.data);
    free(path);
    return EXIT_CLEAN;
}
