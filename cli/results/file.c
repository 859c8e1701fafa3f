#include "cli/results/file.h"

#include "cli/command.h"
#include "harnesses/finding.h"

#include <errno.h>
#include <sys/file.h>
#include <unistd.h>
#include <xxhash.h>

#define LINE_START "{\"spvmut-results\":"

enum {
    RESULTS_FILE_FORMAT = 1,
    MAX_SUBGROUP_SIZE = 128
};

static const char hex_digits[] = "0123456789abcdef";

uint64_t case_hash(const struct test_case *test)
{
    const struct spvmut_settings *settings = &test->settings;
    return XXH3_64bits_withSeed(
        test->module.at, test->module.count * sizeof *test->module.at,
        XXH3_64bits_withSeed(settings->env, strlen(settings->env), settings->inputs));
}

struct results_file results_open(const char *path, bool is_for_adding)
{
    FILE *stream = fopen(path, is_for_adding ? "a+e" : "re");
    if (!stream)
        refuse("%s: cannot open it (%s)", path, strerror(errno));
    if (is_for_adding && flock(fileno(stream), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        refuse("%s: another run is writing it (choose another file)", path);
    if (fseeko(stream, 0, SEEK_SET) != 0)
        refuse("%s: results need a regular file (%s)", path, strerror(errno));
    return (struct results_file){path, stream};
}

static json_t *to_hex(const void *data, size_t size)
{
    const uint8_t *bytes = data;
    char *text = must(malloc(2 * size + 1));
    for (size_t i = 0; i < 2 * size; i++)
        text[i] = hex_digits[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15];
    json_t *string = json_stringn_nocheck(text, 2 * size);
    free(text);
    return string;
}

/* NULL if it is not whole words. */
static uint8_t *from_hex(const char *text, size_t *size)
{
    size_t length = strlen(text);
    if (length % 8 || strspn(text, hex_digits) != length)
        return NULL;
    uint8_t *bytes = must(calloc(length / 2 + 1, 1));
    for (size_t i = 0; i < length; i++)
        bytes[i / 2] = (uint8_t)(bytes[i / 2] << 4 | (strchr(hex_digits, text[i]) - hex_digits));
    *size = length / 2;
    return bytes;
}

void results_write(struct results_file *file, const struct result *result)
{
    const struct answer *answer = &result->answer;
    const struct driver_identity *driver = &result->driver;
    struct words module = result->test.module;
    json_t *line = json_pack(
        "{si so so so si sb ss sI ss so so* so* so so}", "spvmut-results", RESULTS_FILE_FORMAT,
        "source", json_ascii(result->source), "driver", json_ascii(driver->name), "driver_version",
        json_ascii(driver->version), "subgroup_size", (int)driver->subgroup_size, "can_run",
        driver->can_run, "env", result->test.settings.env, "input_set",
        (json_int_t)result->input_set, "outcome", answer_status_name(answer->status), "reason",
        json_ascii(answer->reason.text), "log", answer->log ? json_ascii(answer->log) : NULL,
        "listing", answer->listing ? json_ascii(answer->listing) : NULL, "results",
        to_hex(answer->results, answer->size), "module",
        to_hex(module.at, module.count * sizeof *module.at));
    char *text = must(json_dumps(line, JSON_COMPACT));
    /* An interrupted run may have left part of a line, or an editor none of its end. */
    char last = '\n';
    int descriptor = fileno(file->stream);
    if (ftruncate(descriptor, file->end) != 0 ||
        (file->end && pread(descriptor, &last, 1, file->end - 1) < 0) ||
        fprintf(file->stream, "%s%s\n", last == '\n' ? "" : "\n", text) < 0 ||
        fflush(file->stream) != 0 || fdatasync(descriptor) != 0)
        refuse("%s: cannot write it (%s)", file->path, strerror(errno));
    file->end = lseek(descriptor, 0, SEEK_END);
    free(text);
    json_decref(line);
}

static enum answer_status status_named(const char *name)
{
    enum answer_status status = ANSWER_STATUSES - 1;
    while (status && strcmp(name, answer_status_name(status)) != 0)
        status--;
    return status;
}

static bool unpack(json_t *line, struct result *result)
{
    struct {
        const char *source, *driver, *version, *env, *outcome, *reason, *log, *listing, *results,
            *module;
        int subgroup_size, can_run, input_set;
    } is = {0};
    if (json_unpack(line, "{ss ss ss si sb ss si ss ss s?s s?s ss ss}", "source", &is.source,
                    "driver", &is.driver, "driver_version", &is.version, "subgroup_size",
                    &is.subgroup_size, "can_run", &is.can_run, "env", &is.env, "input_set",
                    &is.input_set, "outcome", &is.outcome, "reason", &is.reason, "log", &is.log,
                    "listing", &is.listing, "results", &is.results, "module", &is.module))
        return false;
    size_t size = 0;
    uint8_t *module = from_hex(is.module, &size);
    *result = (struct result){format("%s", is.source),
                              test_case_read(module, size),
                              (uint32_t)is.input_set,
                              {.subgroup_size = (uint32_t)is.subgroup_size, .can_run = is.can_run},
                              {.status = status_named(is.outcome),
                               .log = is.log ? format("%s", is.log) : NULL,
                               .listing = is.listing ? format("%s", is.listing) : NULL}};
    free(module);
    struct answer *answer = &result->answer;
    answer->results = from_hex(is.results, &answer->size);
    snprintf(answer->reason.text, sizeof answer->reason.text, "%s", is.reason);
    snprintf(result->driver.name, sizeof result->driver.name, "%s", is.driver);
    snprintf(result->driver.version, sizeof result->driver.version, "%s", is.version);
    snprintf(result->test.settings.env, sizeof result->test.settings.env, "%s", is.env);
    return size && answer->results && answer->status && is.input_set >= 0 && is.subgroup_size > 0 &&
           is.subgroup_size <= MAX_SUBGROUP_SIZE && !(is.subgroup_size & (is.subgroup_size - 1));
}

/* Returns false for one that a run was stopped in the middle of. */
static bool parse_line(const struct results_file *file, const char *text, struct result *result)
{
    json_t *line = json_loads(text, 0, NULL);
    size_t length = strlen(text);
    if (!line && !strchr(text, '\n') &&
        !strncmp(text, LINE_START, length < strlen(LINE_START) ? length : strlen(LINE_START)))
        return false;
    json_int_t version = json_integer_value(json_object_get(line, "spvmut-results"));
    if (version > RESULTS_FILE_FORMAT)
        refuse("%s:%zu: it is of a later format (use a later release)", file->path, file->line);
    if (version != RESULTS_FILE_FORMAT || !unpack(line, result))
        refuse("%s:%zu: this is no result (spirv-mutate run --results writes them)", file->path,
               file->line);
    json_decref(line);
    return true;
}

bool results_read(struct results_file *file, struct result *result)
{
    char *text = NULL;
    size_t capacity = 0;
    const char *start = "";
    while (!*start &&
           (file->start = ftello(file->stream), getline(&text, &capacity, file->stream) > 0)) {
        file->line++;
        start = text + (strncmp(text, "\xef\xbb\xbf", 3) ? 0 : 3);
        start += strspn(start, " \t\r\n");
        if (!*text)
            start = "?"; /* a binary file */
    }
    if (ferror(file->stream))
        refuse("%s: cannot read it (%s)", file->path, strerror(errno));
    bool is_result = *start && parse_line(file, start, result);
    if (is_result)
        file->end = ftello(file->stream);
    free(text);
    return is_result;
}

void result_free(struct result *result)
{
    free(result->source);
    test_case_free(&result->test);
    answer_clear(&result->answer);
}
