/* The page's findings, by kind and culprit. */
#include "cli/report/amber_script.h"
#include "cli/report/page.h"
#include "cli/report/stored.h"
#include "cli/report/template.h"
#include "cli/scratch.h"
#include "harnesses/support/files.h"
#include "mutator/ir/module.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MAX_SHOWN_LINES = 400,
    MAX_WHOLE_INSTRUCTIONS = 100, /* a diff of a larger module shows only what is near a change */
    MAX_IMAGE_BYTES = 1 << 18,
    MAX_OPEN_FINDINGS = 3,
};

static bool has_file(const char *folder, const char *name)
{
    char *path = format("%s/%s", folder, name);
    bool is_there = access(path, R_OK) == 0;
    free(path);
    return is_there;
}

static size_t count_instructions(const char *folder, const char *name)
{
    struct test_case test = stored_module(folder, name);
    size_t count = 0;
    for (size_t at = HEADER_WORDS;
         at < test.module.count && test.module.at[at] >> SpvWordCountShift;
         at += test.module.at[at] >> SpvWordCountShift)
        count++;
    test_case_free(&test);
    return count;
}

static json_t *plain_lines(const char *folder)
{
    json_t *lines = json_array();
    char *text = stored_file(folder, "module.spvasm", NULL);
    char *rest = text;
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (*line)
            json_array_append_new(lines, json_pack("{so}", "text", json_string_nocheck(line)));
    free(text);
    return lines;
}

/* A folder of an earlier release has no assembly, and `report` changes no finding. */
static void add_assembly(json_t *finding, const char *folder, size_t instructions)
{
    struct path scratch = scratch_path("assembly");
    if (!has_file(folder, "module.spvasm")) {
        remove_tree(scratch.text);
        make_directories(scratch.text);
        report_write_assembly(&(struct report_job){finding, folder, scratch.text}, false);
        folder = scratch.text;
    }
    const char *other = report_other_assembly(finding);
    char *before = format("%s/module.spvasm", folder);
    char *after = format("%s/%s", folder, other);
    json_t *lines = has_file(folder, other)
                        ? report_diff(before, after, instructions <= MAX_WHOLE_INSTRUCTIONS)
                        : NULL;
    json_object_set_new(finding, "compared_with", json_string(json_array_size(lines) ? other : ""));
    if (!json_array_size(lines)) {
        json_decref(lines);
        lines = plain_lines(folder);
    }
    size_t count = json_array_size(lines);
    if (count > MAX_SHOWN_LINES)
        json_object_set_new(finding, "hidden_lines", page_number((double)count - MAX_SHOWN_LINES));
    while (count > MAX_SHOWN_LINES)
        json_array_remove(lines, --count);
    json_object_update_new(finding, json_pack("{so sb}", "lines", lines, "has_lines", count > 0));
    free(after);
    free(before);
}

static void add_images(json_t *finding, const char *folder)
{
    static const char *const names[] = {"expected", "actual", "difference"};
    json_t *images = json_array();
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *name = format("%s.png", names[i]);
        size_t size;
        char *bytes = stored_file(folder, name, &size);
        if (bytes && size <= MAX_IMAGE_BYTES) {
            char *encoded = must(calloc(size + 1, strlen("%00")));
            for (size_t at = 0; at < size; at++)
                sprintf(encoded + at * strlen("%00"), "%%%02x", (unsigned char)bytes[at]);
            json_array_append_new(
                images, json_pack("{ss so}", "caption", names[i], "data", template_text(encoded)));
        }
        free(bytes);
        free(name);
    }
    json_object_set_new(finding, "images", images);
}

static void add_finding(json_t *page, json_t *findings, const char *folder, const char *name)
{
    struct message why;
    json_t *finding = stored_read(folder, &why);
    if (!finding) {
        fprintf(stderr, "spirv-mutate: %s/%s\n", folder, why.text);
        json_array_append_new(json_object_get(page, "unreadable"), json_string_nocheck(name));
        return;
    }
    size_t instructions = count_instructions(folder, "module.spv");
    size_t unreduced = count_instructions(folder, "unreduced.spv");
    double count = json_number_value(json_object_get(finding, "count"));
    json_object_update_new(
        finding,
        json_pack("{so so so* so* sb sb}", "name", json_string_nocheck(name), "instructions",
                  page_number((double)instructions), "unreduced",
                  unreduced > instructions ? page_number((double)unreduced) : NULL, "cases",
                  count > 1 ? page_number(count) : NULL, "has_script", has_file(folder, "repro.sh"),
                  "has_amber", has_file(folder, AMBER_SCRIPT)));
    add_assembly(finding, folder, instructions);
    add_images(finding, folder);
    json_array_append_new(findings, finding);
}

/* Wrong values come first, since no user would notice them. */
static int compare_findings(const void *a, const void *b)
{
    static const char *const keys[] = {"kind", "culprit", "symptom", "name"};
    const json_t *first = *(json_t *const *)a;
    const json_t *second = *(json_t *const *)b;
    int order = stored_is(second, "is_wrong_value") - stored_is(first, "is_wrong_value");
    for (size_t i = 0; i < COUNT_OF(keys) && !order; i++)
        order = strcmp(stored_text(first, keys[i]), stored_text(second, keys[i]));
    return order;
}

/* Counts the finding in the last of the groups, after starting a new one if its `key` differs.
 * Returns that group's members. */
static json_t *join_group(json_t *groups, const char *key, const char *members,
                          const json_t *finding, size_t number)
{
    json_t *last = json_array_get(groups, json_array_size(groups) - 1);
    if (!last || strcmp(stored_text(last, key), stored_text(finding, key)) != 0) {
        last = json_pack("{so sI si s[]}", key, json_string_nocheck(stored_text(finding, key)),
                         "number", (json_int_t)number, "total", 0, members);
        json_array_append_new(groups, last);
    }
    json_t *total = json_object_get(last, "total");
    json_integer_set(total, json_integer_value(total) + 1);
    return json_object_get(last, members);
}

static void read_findings(json_t *page, json_t *findings, const char *folder)
{
    char *parent = format("%s%s", folder, has_file(folder, "findings") ? "/findings" : "");
    struct dirent **entries = NULL;
    int count = scandir(parent, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char *path = format("%s/%s", parent, name);
        /* Drafts are hidden. The entry "." makes a page of one finding's own folder. */
        if ((*name != '.' || !name[1]) && has_file(path, "finding.json"))
            add_finding(page, findings, path, name);
        free(path);
        free(entries[i]);
    }
    free(entries);
    free(parent);
}

void page_add_findings(json_t *page, const char *folder)
{
    json_t *findings = json_array();
    json_t *kinds = json_array();
    json_object_set_new(page, "unreadable", json_array());
    read_findings(page, findings, folder);
    page_sort(findings, compare_findings);
    size_t count = json_array_size(findings);
    for (size_t i = 0; i < count; i++) {
        json_t *finding = json_array_get(findings, i);
        json_t *culprits = join_group(kinds, "kind", "culprits", finding, i);
        json_array_append(join_group(culprits, "culprit", "findings", finding, i), finding);
    }
    json_object_update_new(page, json_pack("{so sI sb sb sb}", "kinds", kinds, "total",
                                           (json_int_t)count, "has_findings", count > 0, "is_one",
                                           count == 1, "are_few", count <= MAX_OPEN_FINDINGS));
    json_decref(findings);
}
