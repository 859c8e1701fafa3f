#include "cli/report/describe.h"

#include "cli/report/amber_script.h"
#include "cli/report/stored.h"
#include "cli/report/template.h"
#include "harnesses/crash_log.h"
#include "harnesses/support/files.h"
#include "harnesses/targets/tool.h"
#include "mutator/ir/marker.h"

#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* Two modules and a log then fit in one of GitHub's comments. */
    MAX_PASTED_BYTES = 24000
};

/* Each word as its parts: text, and the places of the two files. */
static json_t *split_command(const char *command)
{
    json_t *words = json_array();
    const char **split = tool_split(command);
    for (const char **word = split; word && *word; word++) {
        json_t *parts = json_array();
        const char *at = *word;
        do {
            const char *start = at;
            while (*at && strncmp(at, "{in}", 4) != 0 && strncmp(at, "{out}", 5) != 0)
                at++;
            json_t *part = json_pack("{so sb}", "text",
                                     template_text(format("%.*s", (int)(at - start), start)),
                                     "has_text", at > start || !**word);
            bool is_in = read_word(&at, "{in}");
            if (is_in || read_word(&at, "{out}"))
                json_object_set_new(part, is_in ? "in" : "out", json_true());
            json_array_append_new(parts, part);
        } while (*at);
        json_array_append_new(words, json_pack("{so}", "parts", parts));
    }
    free((void *)split);
    return words;
}

static void add_text(json_t *finding, const char *key, const char *folder, const char *name)
{
    size_t size;
    char *text = stored_file(folder, name, &size);
    json_object_set_new(
        finding, key,
        text ? json_pack("{ss so}", "file", name, "text",
                         size > MAX_PASTED_BYTES ? json_null() : json_string_nocheck(text))
             : json_null());
    free(text);
}

static bool write_filled(const char *folder, const char *name, const json_t *finding)
{
    char *text = template_fill(name, finding);
    bool is_written = stored_write(folder, name, text, strlen(text));
    free(text);
    return is_written;
}

/* They may be of a larger module that the folder held before. */
static void remove_old_files(const char *folder)
{
    static const char *const names[] = {"module.spvasm", "variant.spvasm", "output.spv",
                                        "output.spvasm", AMBER_SCRIPT};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *path = format("%s/%s", folder, names[i]);
        unlink(path);
        free(path);
    }
}

/* Some file systems have no modes, and there `sh repro.sh` works. */
static void make_executable(const char *folder, const char *name)
{
    char *path = format("%s/%s", folder, name);
    struct stat status;
    if (stat(path, &status) == 0)
        chmod(path, status.st_mode | (status.st_mode & 0444) >> 2);
    free(path);
}

static void add_script_values(json_t *finding, size_t words)
{
    double seconds = seconds_before_hang(strtod(TIMEOUT_SECONDS, NULL), words);
    bool takes_too_much = stored_is(finding, "is_hang") || stored_is(finding, "is_out_of_memory");
    bool crashes = stored_is(finding, "is_crash") || stored_is(finding, "is_leak");
    bool uses_check = stored_is(finding, "is_wrong_value") || stored_is(finding, "is_vulkan");
    json_object_update_new(
        finding,
        json_pack("{sI sb sb sb so so}", "seconds", (json_int_t)lround(seconds), "takes_too_much",
                  takes_too_much, "ends_badly", takes_too_much || crashes, "uses_check", uses_check,
                  "command_words", split_command(stored_text(finding, "command")), "then_words",
                  split_command(stored_text(finding, "then"))));
}

bool describe_finding(const char *folder)
{
    json_t *finding = stored_read(folder, &(struct message){""});
    if (!finding)
        return false;
    struct test_case test = stored_module(folder, "module.spv");
    size_t words = test.module.count;
    uint32_t minor = words > 1 ? test.module.at[1] >> 8 & 0xff : 0;
    json_object_set_new(finding, "assembly_env", template_text(format("spv1.%u", minor)));
    test_case_free(&test);
    remove_old_files(folder);
    struct report_job job = {finding, folder, folder};
    report_write_assembly(&job, true);
    if (stored_is(finding, "is_wrong_value"))
        report_apart(amber_write_script, &job);

    add_text(finding, "module", folder, "module.spvasm");
    add_text(finding, "other", folder, report_other_assembly(finding));
    add_text(finding, "amber", folder, AMBER_SCRIPT);
    add_script_values(finding, words);
    bool is_written =
        write_filled(folder, "repro.sh", finding) && write_filled(folder, "report.md", finding);
    make_executable(folder, "repro.sh");
    json_decref(finding);
    return is_written;
}
