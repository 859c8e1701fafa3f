#include "cli/command.h"
#include "cli/hunt/summary.h"
#include "cli/results/file.h"
#include "harnesses/oracles/driver_finding.h"

#include <errno.h>
#include <unistd.h>

static const char *folder;

static const struct poptOption table[] = {
    {"out", 0, POPT_ARG_STRING, &folder, 0, "the folder for findings/", "DIR"},
    POPT_AUTOHELP POPT_TABLEEND,
};

/* Where a result is. Only these are held for all files at once, since results are large. */
struct entry {
    uint64_t hash; /* of its module */
    uint32_t input_set;
    uint32_t subgroup_size; /* 0 if the module cannot tell */
    uint32_t file;
    off_t start;
};

struct totals {
    size_t results, judged, findings;
};

typedef LIST(struct entry) entry_list;

static struct trial trial;

static void start_trial(const struct result *result)
{
    trial_start(&trial, result->test.module,
                (struct trial_options){.subgroup_size = result->driver.subgroup_size,
                                       .fuel = DRIVER_FUEL,
                                       .on_device = true});
}

static int order(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int order_of_work(const struct entry *a, const struct entry *b)
{
    return a->hash != b->hash             ? order(a->hash, b->hash)
           : a->input_set != b->input_set ? order(a->input_set, b->input_set)
                                          : order(a->subgroup_size, b->subgroup_size);
}

static int order_of_entries(const void *first, const void *second)
{
    const struct entry *a = first;
    const struct entry *b = second;
    return order_of_work(a, b)  ? order_of_work(a, b)
           : a->file != b->file ? order(a->file, b->file)
                                : order((uint64_t)a->start, (uint64_t)b->start);
}

static void index_file(struct arena *arena, entry_list *entries, struct results_file *files,
                       uint32_t index)
{
    for (struct result result; results_read(&files[index], &result); result_free(&result)) {
        start_trial(&result);
        trial_prepare(&trial, (struct input_set){0});
        bool size_matters = subgroup_size_matters(&trial.program);
        struct entry entry = {case_hash(&result.test), result.input_set,
                              size_matters ? result.driver.subgroup_size : 0, index,
                              files[index].start};
        list_push(arena, entries, entry);
    }
}

static void judge_all(const struct comparison *comparison, struct totals *totals)
{
    for (uint32_t i = 0; i < comparison->count; i++) {
        struct judgement judgement = judge_answer(comparison, i);
        totals->judged += judgement.verdict.is_conclusive;
        if (!judgement.verdict.kind)
            continue;
        struct driver_finding made;
        driver_finding_make(&made, comparison, i, &judgement);
        if (!finding_store(FINDINGS, &made.finding))
            refuse("%s: cannot write a finding there (%s)", folder, strerror(errno));
        totals->findings++;
    }
}

static void extend_name(struct driver_identity *driver, const char *prefix, const char *more)
{
    char *longer = format("%s (%s%s)", driver->name, prefix, more);
    snprintf(driver->name, sizeof driver->name, "%s", longer);
    free(longer);
}

/* Machines may use one name for different drivers. The later then has its version in its name, or
 * else its file, so that their findings stay apart. The same answer twice has one vote. */
static bool admit(const struct comparison *admitted, json_t *versions, struct result *result,
                  const char *path)
{
    struct driver_identity *driver = &result->driver;
    const char *first = json_string_value(json_object_get(versions, driver->name));
    if (!first)
        json_object_set_new_nocheck(versions, driver->name, json_string_nocheck(driver->version));
    else if (strcmp(first, driver->version) != 0)
        extend_name(driver, "", driver->version);
    for (uint32_t i = 0; i < admitted->count; i++) {
        if (strcmp(admitted->drivers[i].name, driver->name) != 0)
            continue;
        if (answers_are_equal(&admitted->answers[i], &result->answer))
            return false;
        extend_name(driver, "in ", path);
    }
    return true;
}

/* Results of one module on one set. */
static void compare_group(struct results_file *files, const struct entry *entries, uint32_t count,
                          json_t *versions, struct totals *totals)
{
    struct result *results = must(calloc(count, sizeof *results));
    struct driver_identity *drivers = must(calloc(count, sizeof *drivers));
    struct answer *answers = must(calloc(count, sizeof *answers));
    struct test_case *test = &results[0].test;
    struct comparison comparison = {test, &trial, 0, drivers, answers};
    for (uint32_t i = 0; i < count; i++) {
        struct results_file *file = &files[entries[i].file];
        if (fseeko(file->stream, entries[i].start, SEEK_SET) || !results_read(file, &results[i]))
            refuse("%s: it changed while it was read", file->path);
        if (admit(&comparison, versions, &results[i], file->path)) {
            drivers[comparison.count] = results[i].driver;
            answers[comparison.count++] = results[i].answer;
        }
    }
    totals->results += comparison.count;
    /* This release may know of more that is invalid or undefined than the one that ran it. */
    if (test_case_validate(test)) {
        start_trial(&results[0]);
        trial_run(&trial, (struct input_set){test->settings.inputs, entries->input_set});
        for (uint32_t i = 0; !may_dispatch(test, &trial) && i < comparison.count; i++)
            if (answers[i].status == ANSWER_RAN)
                answers[i].status = ANSWER_COMPILED;
        judge_all(&comparison, totals);
    }
    for (uint32_t i = 0; i < count; i++)
        result_free(&results[i]);
    free(answers);
    free(drivers);
    free(results);
}

int command_compare(int argc, const char **argv)
{
    json_t *paths = parse_arguments_with_files(argc, argv, table, "RESULTS... --out DIR");
    if (!folder)
        refuse("name a folder for the findings with --out");
    struct arena arena = {0};
    entry_list entries = {0};
    uint32_t file_count = (uint32_t)json_array_size(paths);
    struct results_file *files = arena_array(&arena, struct results_file, file_count);
    for (uint32_t i = 0; i < file_count; i++) {
        files[i] = results_open(json_string_value(json_array_get(paths, i)), false);
        index_file(&arena, &entries, files, i);
    }
    if (!make_directories(folder) || chdir(folder) != 0 || !make_directories(FINDINGS))
        refuse("%s: cannot use it as a folder (%s)", folder, strerror(errno));
    if (entries.count)
        qsort(entries.at, entries.count, sizeof *entries.at, order_of_entries);

    struct totals totals = {0};
    json_t *versions = json_object();
    for (uint32_t first = 0, end = 0; first < entries.count; first = end) {
        while (end < entries.count && !order_of_work(&entries.at[first], &entries.at[end]))
            end++;
        compare_group(files, entries.at + first, end - first, versions, &totals);
    }
    printf("%zu results, %zu with a verdict, %zu that went wrong\n", totals.results, totals.judged,
           totals.findings);
    list_findings(folder);
    for (uint32_t i = 0; i < file_count; i++)
        fclose(files[i].stream);
    json_decref(versions);
    arena_release(&arena);
    json_decref(paths);
    return totals.findings ? EXIT_FINDING : totals.judged ? EXIT_CLEAN : EXIT_INCONCLUSIVE;
}
