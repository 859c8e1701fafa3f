#include "cli/results/record.h"

#include "cli/device.h"
#include "cli/input.h"
#include "cli/results/file.h"
#include "harnesses/drivers/examination.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

struct recording {
    struct results_file file;
    json_t *done; /* the keys of the results that it has */
    const char *source;
    size_t recorded, kept, invalid, taken, findings;
};

static char *key_of(const struct test_case *test, const struct driver_identity *driver)
{
    json_t *texts[] = {json_ascii(driver->name), json_ascii(driver->version)};
    char *key = format("%" PRIx64 " %s\n%s", case_hash(test), json_string_value(texts[0]),
                       json_string_value(texts[1]));
    json_decref(texts[0]);
    json_decref(texts[1]);
    return key;
}

static bool is_done(struct recording *recording, const struct test_case *test,
                    const struct driver_identity *driver)
{
    char *key = key_of(test, driver);
    bool is_there = json_object_get(recording->done, key);
    free(key);
    return is_there;
}

static void note_done(struct recording *recording, const struct result *result)
{
    char *key = key_of(&result->test, &result->driver);
    json_object_set_new(recording->done, key, json_true());
    recording->taken += result->answer.status >= ANSWER_COMPILED;
    free(key);
}

static void record(void *context, const struct comparison *comparison, uint32_t driver,
                   const struct verdict *verdict, const struct finding *finding)
{
    struct recording *recording = context;
    struct result result = {(char *)recording->source, *comparison->test,
                            comparison->trial->launch.set.number, comparison->drivers[driver],
                            comparison->answers[driver]};
    if (finding) {
        printf("%s: %s: %s\n", recording->source, finding->kind, finding->signature);
        recording->findings++;
    }
    if (comparison->original || is_done(recording, &result.test, &result.driver))
        return;
    results_write(&recording->file, &result);
    note_done(recording, &result);
    recording->recorded++;
}

/* An engine's corpus has modules with any name, and other files beside them. */
static bool is_module(const char *path)
{
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    uint32_t magic = 0;
    bool is_binary = file && fread(&magic, sizeof magic, 1, file) &&
                     (magic == SpvMagicNumber || magic == __builtin_bswap32(SpvMagicNumber));
    if (file)
        fclose(file);
    const char *suffix = strrchr(path, '.');
    return is_binary || (file && suffix && !strcmp(suffix, ".spvasm"));
}

static void add_modules(json_t *modules, const char *path)
{
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0 && errno != ENOTDIR)
        refuse("%s: cannot read it (%s)", path, strerror(errno));
    if (count < 0) {
        free(read_input(path, NULL).data);
        json_array_append_new(modules, json_string_nocheck(path));
        return;
    }
    for (int i = 0; i < count; i++) {
        char *inner = format("%s/%s", path, entries[i]->d_name);
        if (is_module(inner))
            json_array_append_new(modules, json_string_nocheck(inner));
        free(inner);
        free(entries[i]);
    }
    free(entries);
}

/* A damaged binary in a corpus is only invalid, and no reason to stop. */
static struct test_case read_case(const char *path, const char *env)
{
    struct input input = read_bytes(path);
    struct spvmut_settings settings;
    if (!input_is_binary(&input) ||
        (env && !spvmut_read_settings(harness_mutator(), input.data, input.size, &settings)))
        input = input_as_module(path, input, env);
    struct test_case test = test_case_read(input.data, input.size);
    free(input.data);
    return test;
}

static void record_module(struct recording *recording, struct panel *panel, const char *env)
{
    struct test_case test = read_case(recording->source, env);
    bool is_valid = test_case_validate(&test);
    bool is_needed = false;
    foreach_driver (i, panel_all(panel))
        is_needed |= is_valid && !is_done(recording, &test, &panel->drivers[i]);
    recording->invalid += !is_valid;
    recording->kept += is_valid && !is_needed;
    if (is_needed) {
        struct examination examination = examination_for_fuzzing(panel, &test);
        examination.tell = record;
        examination.context = recording;
        examine(&examination);
    }
    test_case_free(&test);
}

int record_results(const json_t *paths, const char *env, const char *drivers, const char *output)
{
    json_t *modules = json_array();
    for (size_t i = 0; i < json_array_size(paths); i++)
        add_modules(modules, json_string_value(json_array_get(paths, i)));
    if (!json_array_size(modules))
        refuse("%s: it holds no modules (name the folder that they are in)",
               json_string_value(json_array_get(paths, 0)));
    /* What is refused is refused before any work. */
    for (size_t i = 0; i < json_array_size(modules); i++)
        free(read_case(json_string_value(json_array_get(modules, i)), env).module.at);
    struct panel *panel = open_drivers(drivers);
    struct recording recording = {results_open(output, true), json_object()};
    for (struct result result; results_read(&recording.file, &result); result_free(&result))
        note_done(&recording, &result);
    for (size_t i = 0; i < json_array_size(modules); i++) {
        recording.source = json_string_value(json_array_get(modules, i));
        record_module(&recording, panel, env);
    }
    printf("%zu results added to %s; %zu modules were there already, and %zu are not valid.\n",
           recording.recorded, output, recording.kept, recording.invalid);
    fclose(recording.file.stream);
    json_decref(recording.done);
    json_decref(modules);
    panel_close(panel);
    return recording.findings ? EXIT_FINDING : recording.taken ? EXIT_CLEAN : EXIT_INCONCLUSIVE;
}
