#include "cli/reduce/refine.h"

#include "cli/inquiry.h"
#include "cli/reduce/reduction.h"
#include "cli/reduce/signature.h"

#include <dirent.h>
#include <stdio.h>
#include <unistd.h>

static bool write_in(const char *folder, const char *name, const void *data, size_t size)
{
    char *path = format("%s/%s", folder, name);
    bool is_written = write_file(path, data, size);
    free(path);
    return is_written;
}

/* A finding that was reduced before keeps its first module. */
static bool copy_files(const char *from, const char *to, struct words unreduced)
{
    DIR *folder = opendir(from);
    bool is_whole = folder && make_directories(to) &&
                    write_in(to, "unreduced.spv", unreduced.at, unreduced.count * sizeof(uint32_t));
    for (const struct dirent *entry; is_whole && (entry = readdir(folder));) {
        char *path = format("%s/%s", from, entry->d_name);
        size_t size;
        char *data = read_file(path, (size_t)1 << 30, &size);
        is_whole = !data || write_in(to, entry->d_name, data, size);
        free(data);
        free(path);
    }
    if (folder)
        closedir(folder);
    return is_whole;
}

static json_t *flags_array(const char *flags)
{
    json_t *array = json_array();
    char *copy = format("%s", flags);
    for (char *rest = copy, *flag; (flag = strtok_r(rest, ",", &rest));)
        json_array_append_new(array, json_ascii(flag));
    free(copy);
    return array;
}

static void describe(json_t *json, const struct reduction *r, bool keeps_signature, bool is_done)
{
    const struct sighting *sighting = &r->sighting;
    const struct question *question = &r->question;
    if (!keeps_signature) {
        json_object_set_new(json, "signature", json_ascii(reduction_signature(r).text));
        json_object_set_new(
            json, "detail",
            json_ascii(*sighting->log ? sighting->log : sighting->verdict.detail.text));
    }
    json_object_update_new(json, json_pack("{ss sI sI sb s{ss ss}}", "kind", sighting->verdict.kind,
                                           "inputs", (json_int_t)question->test.settings.inputs,
                                           "input_set", (json_int_t)question->set.number, "reduced",
                                           is_done, "tools", "spirv-mutate", SPVMUT_VERSION,
                                           "SPIRV-Tools", tools_version()));
    if (r->probe.target.kind != TARGET_OPTIMIZER)
        return;
    json_object_set_new(json, "flags", flags_array(question->passes.text));
    json_object_update_missing_new(
        json, json_pack("{so}", "unreduced_flags", flags_array(r->blamed.text)));
}

/* The images and logs of the raw finding are those of another module. */
static void renew_evidence(struct reduction *r, const char *folder)
{
    static const char *const names[] = {"variant.spv",    "expected.png", "actual.png",
                                        "difference.png", "listing.txt",  "driver.log"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *path = format("%s/%s", folder, names[i]);
        unlink(path);
        free(path);
    }
    r->probe.target.folder_for_evidence = folder;
    probe_restart(&r->probe);
    probe_ask(&r->probe, &r->question);
}

static bool finish(struct reduction *r, struct inquiry *inquiry, const char *folder)
{
    struct verdict first = r->sighting.verdict;
    double deadline = r->probe.deadline;
    bool has_drivers = inquiry->target.kind == TARGET_DRIVERS;
    if (has_drivers)
        r->probe.deadline -= 2 * r->seconds_to_ask;
    bool is_done = reduction_run(r);
    r->probe.deadline = deadline;
    if (has_drivers && !words_are_equal(r->question.test.module, inquiry->question.test.module))
        renew_evidence(r, folder);

    /* The harness's runtime reads debug information, so it names frames better. */
    const char *raw = inquiry_text(inquiry, "signature");
    bool keeps_signature = !has_drivers && !strcmp(first.kind, "crash") &&
                           !strcmp(inquiry_text(inquiry, "kind"), "crash") && raw &&
                           strstr(raw, " < ") && strstr(first.symptom.text, " < ") &&
                           !strcmp(first.symptom.text, reduction_signature(r).text);
    describe(inquiry->finding, r, keeps_signature, is_done);
    struct spvmut_bytes module = reduction_marked(r);
    char *json = must(json_dumps(inquiry->finding, JSON_INDENT(2)));
    char *text = format("%s\n", json);
    bool is_written = write_in(folder, "module.spv", module.data, module.size) &&
                      write_in(folder, "finding.json", text, strlen(text));
    free(text);
    free(json);
    return is_written;
}

bool refine_finding(const char *raw_folder, const char *new_folder, double deadline)
{
    struct inquiry inquiry;
    struct message why;
    bool is_refined = inquiry_of_finding(raw_folder, &inquiry, &why);
    if (is_refined) {
        struct reduction r;
        is_refined = reduction_start(&r, inquiry.target, &inquiry.question, deadline) &&
                     copy_files(raw_folder, new_folder, inquiry.question.test.module) &&
                     finish(&r, &inquiry, new_folder);
        reduction_free(&r);
    }
    inquiry_free(&inquiry);
    return is_refined;
}
