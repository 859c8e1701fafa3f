#include "cli/command.h"

#include "cli/scratch.h"
#include "mutator/ir/marker.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void end_command(enum exit_status status)
{
    fflush(stdout);
    scratch_remove();
    _Exit((int)status); /* what is still allocated at this point is no leak */
}

void refuse(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    fputs("spirv-mutate: ", stderr);
    vfprintf(stderr, pattern, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    end_command(EXIT_BAD_INPUT);
}

static poptContext parse_options(int argc, const char **argv, const struct poptOption *table,
                                 const char *usage)
{
    static char name[64];
    snprintf(name, sizeof name, "spirv-mutate %s", argv[0]);
    argv[0] = name;
    poptContext context = poptGetContext(NULL, argc, argv, table, POPT_CONTEXT_NO_EXEC);
    poptSetOtherOptionHelp(context, usage ? usage : "[OPTION...]");
    int result = poptGetNextOpt(context);
    if (result < -1)
        refuse("%s: %s (see %s --help)", poptBadOption(context, 0), poptStrerror(result), name);
    if (usage && !poptPeekArg(context))
        refuse("name an input file (see %s --help)", name);
    return context;
}

json_t *parse_arguments_with_files(int argc, const char **argv, const struct poptOption *table,
                                   const char *usage)
{
    poptContext context = parse_options(argc, argv, table, usage);
    json_t *files = json_array();
    while (poptPeekArg(context))
        json_array_append_new(files, json_string_nocheck(poptGetArg(context)));
    poptFreeContext(context);
    return files;
}

char *parse_arguments(int argc, const char **argv, const struct poptOption *table,
                      const char *usage)
{
    poptContext context = parse_options(argc, argv, table, usage);
    const char *file = usage ? poptGetArg(context) : NULL;
    if (poptPeekArg(context))
        refuse("%s: unexpected argument (see %s --help)", poptPeekArg(context), argv[0]);
    char *copy = file ? format("%s", file) : NULL;
    poptFreeContext(context);
    return copy;
}

uint64_t parse_number(const char *option, const char *text, uint64_t least, uint64_t most)
{
    const char *rest = text;
    uint64_t number;
    if (!read_number(&rest, most, &number) || *rest || number < least)
        refuse("%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", option, least,
               most, text);
    return number;
}

static void keep_report(void *user, const char *text)
{
    struct message *report = user;
    snprintf(report->text, sizeof report->text, "%s", text);
}

struct spvmut *open_mutator(struct spvmut_options options, struct message *report)
{
    options.report = keep_report;
    options.user = report;
    keep_report(report, "out of memory");
    struct spvmut *mutator = spvmut_create(&options);
    if (!mutator)
        refuse("%s", report->text);
    return mutator;
}

void write_output(const char *path, struct spvmut_bytes bytes)
{
    if (!write_file(path, bytes.data, bytes.size))
        refuse("%s: cannot write it (%s)", path, strerror(errno));
}

void set_flags(char *setting, size_t size, const char *option, const char *flags)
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

void check_passes(const char *setting)
{
    if (!optimizer_knows_flags(setting))
        refuse("--opt: spirv-opt does not take '%s' as passes (see spirv-opt --help)", setting);
}
