#include "cli/report/assembly.h"

#include "cli/command.h"
#include "cli/process.h"
#include "cli/report/stored.h"
#include "cli/report/template.h"
#include "cli/scratch.h"
#include "harnesses/targets/tool.h"

#include <stdlib.h>
#include <string.h>

enum {
    APART_SECONDS = 20,
    MAX_DIFF_BYTES = 1 << 28
};

void report_apart(void (*work)(const struct report_job *), const struct report_job *job)
{
    pid_t process = process_fork("/dev/null");
    if (!process) {
        work(job);
        _Exit(0);
    }
    /* An interrupt does not end this wait, so that the last findings of a hunt are whole too. */
    process_end(process, now() + APART_SECONDS);
}

static void write_text(const struct report_job *job, const char *name, struct words module)
{
    char *text = module.count ? disassemble(module, &(struct message){""}) : NULL;
    if (text)
        stored_write(job->to, name, text, strlen(text));
    free(text);
}

static struct words output_of(const struct report_job *job, struct words module)
{
    const json_t *finding = job->finding;
    struct tool_result result = {0};
    if (stored_is(finding, "is_command")) {
        const char *then = stored_text(finding, "then");
        char *folder = format("%s/.tool", job->to);
        struct tool tool = {stored_text(finding, "command"), *then ? then : NULL, folder,
                            APART_SECONDS / 3.0};
        if (tool_is_sound(&tool, &(struct message){""}))
            tool_run(&tool, module, &result);
        remove_tree(folder);
        free(folder);
        return result.output;
    }
    optimize(module, stored_text(finding, "env"), stored_text(finding, "passes"), &result.output);
    return result.output;
}

static void write_output_text(const struct report_job *job)
{
    struct test_case test = stored_module(job->folder, "module.spv");
    struct words output = test.module.count ? output_of(job, test.module) : (struct words){0};
    if (output.at)
        stored_write(job->to, "output.spv", output.at, output.count * sizeof *output.at);
    write_text(job, "output.spvasm", output);
    free(output.at);
    test_case_free(&test);
}

static void write_input_text(const struct report_job *job)
{
    static const char *const names[][2] = {{"module.spv", "module.spvasm"},
                                           {"variant.spv", "variant.spvasm"}};
    for (size_t i = 0; i < 2; i++) {
        struct test_case test = stored_module(job->folder, names[i][0]);
        write_text(job, names[i][1], test.module);
        test_case_free(&test);
    }
}

void report_write_assembly(const struct report_job *job, bool runs_command)
{
    const json_t *finding = job->finding;
    report_apart(write_input_text, job);
    if ((stored_is(finding, "is_opt") || (runs_command && stored_is(finding, "is_command"))) &&
        (stored_is(finding, "is_invalid_output") || stored_is(finding, "is_wrong_value")))
        report_apart(write_output_text, job);
}

const char *report_other_assembly(const json_t *finding)
{
    return stored_is(finding, "is_vulkan") ? "variant.spvasm" : "output.spvasm";
}

json_t *report_diff(const char *before, const char *after, bool is_whole)
{
    struct path log = scratch_path("diff");
    const char *const argv[] = {"diff", "--text", is_whole ? "-U100000" : "-U4", "--", before,
                                after,  NULL};
    int status = process_finish(process_start(argv, (const char *[]){NULL}, log.text), 60);
    char *text = status == 1 ? read_file(log.text, MAX_DIFF_BYTES, &(size_t){0}) : NULL;
    json_t *lines = json_array();
    char *rest = text ? strstr(text, "\n@@") : NULL;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        const char *change = *line == '+'   ? "added"
                             : *line == '-' ? "removed"
                             : *line == '@' ? "gap"
                                            : "same";
        if (*line && !(is_whole && *line == '@'))
            json_array_append_new(lines, json_pack("{ss so}", "change", change, "text",
                                                   template_text(format("%s", line))));
    }
    free(text);
    return lines;
}
