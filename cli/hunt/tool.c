#include "cli/hunt/tool.h"

#include "cli/scratch.h"
#include "harnesses/targets/tool.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PROBES = 8,
    PROBE_BYTES = 8192,
    TIMEOUTS_PER_INPUT = 6, /* for two programs, each longer for a large module */
};

/* A bare word may be a subcommand or a program on the PATH, whatever this folder holds. */
static bool names_a_file_here(const char *word, bool is_program)
{
    struct stat status;
    return *word != '/' && stat(word, &status) == 0 &&
           (strchr(word, '/') || (!is_program && S_ISREG(status.st_mode)));
}

static void put_quoted(const char *text, FILE *stream)
{
    bool is_plain = *text && !text[strcspn(text, " \t\r\n\v\f'\"\\")];
    fputs(is_plain ? "" : "\"", stream);
    for (; *text; text++)
        fprintf(stream, "%s%c", strchr("\"\\", *text) ? "\\" : "", *text);
    fputs(is_plain ? "" : "\"", stream);
}

/* Sets the variable to the command, with paths that hold in the hunt's folder too. */
static void export_command(const char *variable, const char *command)
{
    char *here = must(getcwd(NULL, 0));
    char *text;
    size_t size;
    FILE *stream = must(open_memstream(&text, &size));
    const char **words = must(tool_split(command ? command : ""));
    for (size_t i = 0; words[i]; i++) {
        char *word = names_a_file_here(words[i], i == 0) ? format("%s/%s", here, words[i])
                                                         : format("%s", words[i]);
        fputs(i ? " " : "", stream);
        put_quoted(word, stream);
        free(word);
    }
    fclose(stream);
    setenv(variable, text, 1);
    free(words);
    free(text);
    free(here);
}

/* A mistyped option looks like a polite refusal, and a whole hunt would find nothing. */
static void probe(struct tool tool)
{
    static struct tool_result result;
    struct path folder = scratch_path("tool");
    struct message report;
    struct spvmut *mutator =
        open_mutator((struct spvmut_options){.profile = getenv("SPVMUT_PROFILE")}, &report);
    tool.folder = folder.text;
    tool.seconds = 0.5;
    double deadline = now() + 1;
    struct spvmut_bytes module;
    for (uint64_t seed = 0; seed < PROBES && now() < deadline; seed++) {
        if (spvmut_generate(mutator, PROBE_BYTES, seed, &module) != SPVMUT_OK)
            continue;
        tool_run(&tool, (struct words){(uint32_t *)module.data, module.size / sizeof(uint32_t)},
                 &result);
        free(result.output.at);
        if (result.status == TOOL_NOT_STARTED)
            refuse("%s", result.verdict.detail.text);
        if (!result.status || result.verdict.kind)
            break;
    }
    if (result.status && !result.verdict.kind)
        fprintf(stderr, "spirv-mutate: warning: every trial module was refused: %s\n",
                result.verdict.detail.text);
    spvmut_destroy(mutator);
    scratch_remove();
}

void prepare_tool(struct campaign *campaign, const char *command, const char *then)
{
    struct tool tool = {command, then};
    struct message why;
    if (!tool_is_sound(&tool, &why))
        refuse("%s", why.text);
    probe(tool);
    export_command(COMMAND_VARIABLE, command);
    export_command(THEN_VARIABLE, then);
    campaign->timeout *= TIMEOUTS_PER_INPUT;
}
