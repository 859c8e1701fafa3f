/* Gives a valid module to the program that SPVMUT_COMMAND names. See docs/hunting.md. */
#include "harnesses/crash_log.h"
#include "harnesses/feedback.h"
#include "harnesses/finding.h"
#include "harnesses/oracles/tool.h"
#include "harnesses/support/files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DETAIL_BYTES = 6000
};

__attribute__((noreturn)) static void give_up(const char *why)
{
    fprintf(stderr, "spirv-mutate: %s\n", why);
    _Exit(2); /* libFuzzer would take exit() for a crash of the target */
}

static struct tool tool_from_environment(void)
{
    const char *then = getenv(THEN_VARIABLE);
    struct tool tool = {getenv(COMMAND_VARIABLE), then && *then ? then : NULL};
    struct message why = {"set " COMMAND_VARIABLE ", as in 'tool {in} -o {out}'"};
    if (!tool.command || !tool_is_sound(&tool, &why))
        give_up(why.text);
    return tool;
}

static char *make_private_folder(void)
{
    const char *parent = getenv("TMPDIR");
    char *folder = format("%s/spirv-mutate-XXXXXX", parent && *parent ? parent : "/tmp");
    if (!mkdtemp(folder))
        give_up(format("cannot make %s (%s)", folder, strerror(errno)));
    return folder;
}

static void report(const struct tool *tool, const struct test_case *test,
                   const struct verdict *verdict, const struct tool_result *result)
{
    char *detail =
        format("%s\n%.*s", verdict->detail.text, result->output.at ? 0 : DETAIL_BYTES, result->log);
    finding_report(&(struct finding){.kind = verdict->kind,
                                     .target = "command",
                                     .signature = *verdict->symptom.text ? verdict->symptom.text
                                                                         : verdict->kind,
                                     .detail = detail,
                                     .flags = "",
                                     .test = test,
                                     .command = tool->command,
                                     .then = tool->then});
    free(detail);
}

/* A module that the tool refuses gives no features, so the corpus keeps to what it takes. */
static void test_tool(struct tool tool, const struct test_case *test)
{
    static struct tool_result result;
    char *folder = make_private_folder();
    char *files = format("%s/files", folder);
    tool.folder = files;
    tool.seconds = seconds_before_hang(strtod(TIMEOUT_SECONDS, NULL), test->module.count);
    struct verdict verdict = judge_tool(&tool, test, effort_for_fuzzing(test), &result);
    remove_tree(folder);
    free(files);
    free(folder);
    feedback_note_input(test->module, result.status == 0);
    if (result.output.at)
        feedback_note_module("output", result.output);
    if (verdict.kind)
        report(&tool, test, &verdict, &result);
    free(result.output.at);
}

int harness_run(const uint8_t *data, size_t size)
{
    struct tool tool = tool_from_environment();
    struct test_case test = test_case_read(data, size);
    feedback_note_input(test.module, false);
    if (test_case_validate(&test))
        test_tool(tool, &test);
    test_case_free(&test);
    return 0;
}
