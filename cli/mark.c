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
     "runs it",
     NULL},
    POPT_AUTOHELP POPT_TABLEEND,
};

/* Users separate flags with spaces, as on a command line; a marker, with commas. */
static void set_flags(char *setting, size_t size, const char *option, const char *flags)
{
    size_t length = 0;
    *setting = '\0';
    while (*(flags += strspn(flags, ", \t"))) {
        size_t flag_length = strcspn(flags, ", \t");
        if (length + 1 + flag_length >= size)
            refuse("%s takes at most %zu characters", option, size - 2);
        length +=
            (size_t)sprintf(setting + length, "%s%.*s", length ? "," : "", (int)flag_length, flags);
        flags += flag_length;
    }
}

int command_mark(int argc, const char **argv)
{
    char *path = parse_arguments(argc, argv, table, true);
    if (!output)
        refuse("name an output file with -o");
    struct input input = read_input(path, env);
    struct spvmut_settings *settings = &input.settings;
    if (opt)
        set_flags(settings->opt, sizeof settings->opt, "--opt", opt);
    if (opt && !optimizer_knows_flags(settings->opt))
        refuse("--opt: spirv-opt does not take '%s' as passes (see spirv-opt --help)", opt);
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
