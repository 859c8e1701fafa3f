#include "harnesses/finding.h"

#include "harnesses/support/files.h"
#include "harnesses/suppression.h"
#include "harnesses/tally.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum {
    FINDING_FORMAT = 1
};

char *finding_name(const struct finding *finding)
{
    XXH64_hash_t hash = XXH3_64bits(finding->signature, strlen(finding->signature));
    return format("%s-%s-%012llx", finding->target, finding->kind,
                  (unsigned long long)(hash >> 16));
}

static char *path_of(const char *folder, const struct finding *finding, const char *rest)
{
    char *name = finding_name(finding);
    char *path = format("%s/%s%s", folder, name, rest);
    free(name);
    return path;
}

bool finding_is_news(const char *folder, const struct finding *finding)
{
    char *path = path_of(folder, finding, "/module.spv");
    struct stat stored;
    bool is_news = stat(path, &stored) != 0 ||
                   (size_t)stored.st_size > finding->test->module.count * sizeof(uint32_t);
    free(path);
    return is_news;
}

json_t *json_ascii(const char *text)
{
    char *copy = format("%s", text);
    for (char *at = copy; *at; at++)
        if (!isascii((unsigned char)*at))
            *at = '?';
    json_t *string = json_string(copy);
    free(copy);
    return string;
}

static char *to_json(const struct finding *finding, uint64_t count)
{
    json_t *flags = json_array();
    for (const char *flag = finding->flags; *flag;) {
        size_t length = strcspn(flag, ",");
        json_array_append_new(flags, json_stringn(flag, length));
        flag += length + (flag[length] == ',');
    }
    const struct spvmut_settings *settings = &finding->test->settings;
    json_t *object =
        json_pack("{si ss ss so so ss sI so}", "format", FINDING_FORMAT, "kind", finding->kind,
                  "target", finding->target, "signature", json_ascii(finding->signature), "flags",
                  flags, "env", settings->env, "inputs", (json_int_t)settings->inputs, "detail",
                  json_ascii(finding->detail));
    if (count)
        json_object_set_new(object, "count", json_integer((json_int_t)count));
    if (finding->rule)
        json_object_set_new(object, "rule", json_string(finding->rule));
    if (finding->command)
        json_object_set_new(object, "command", json_string(finding->command));
    if (finding->then)
        json_object_set_new(object, "then", json_string(finding->then));
    if (finding->driver)
        json_object_update_new(
            object, json_pack("{so so so}", "driver", json_ascii(finding->driver), "driver_version",
                              json_ascii(finding->driver_version), "on", json_ascii(finding->on)));
    char *json = must(json_dumps(object, JSON_INDENT(2)));
    char *text = format("%s\n", json);
    json_decref(object);
    free(json);
    return text;
}

static bool write_in(const char *folder, const char *name, const void *data, size_t size)
{
    char *path = format("%s/%s", folder, name);
    bool written = write_file(path, data, size);
    free(path);
    return written;
}

static bool store_as(const char *folder, const struct finding *finding, const char *suffix,
                     uint64_t count)
{
    struct words module = finding->test->module;
    struct words variant = finding->variant;
    char *draft = format("%s/.draft-%d", folder, getpid());
    char *path = path_of(folder, finding, suffix);
    char *json = to_json(finding, count);
    bool stored = make_directories(draft) &&
                  write_in(draft, "module.spv", module.at, module.count * sizeof(uint32_t)) &&
                  (!variant.at ||
                   write_in(draft, "variant.spv", variant.at, variant.count * sizeof(uint32_t))) &&
                  (!finding->attach || finding->attach(draft, finding)) &&
                  write_in(draft, "finding.json", json, strlen(json));
    if (stored && rename(draft, path) != 0) {
        /* Where folders cannot be exchanged, the larger case stays, which loses no finding. */
        stored = errno == ENOTEMPTY || errno == EEXIST;
        renameat2(AT_FDCWD, draft, AT_FDCWD, path, RENAME_EXCHANGE);
    }
    remove_tree(draft);
    free(json);
    free(path);
    free(draft);
    return stored;
}

bool finding_store(const char *folder, const struct finding *finding)
{
    return !finding_is_news(folder, finding) || store_as(folder, finding, "", 0);
}

bool finding_store_case(const char *folder, const struct finding *finding, uint64_t count)
{
    struct words module = finding->test->module;
    char suffix[32];
    snprintf(suffix, sizeof suffix, ".%016llx",
             (unsigned long long)XXH3_64bits(module.at, module.count * sizeof *module.at));
    return store_as(folder, finding, suffix, count);
}

static uint64_t key_of(const struct finding *finding)
{
    char *name = finding_name(finding);
    uint64_t key = XXH3_64bits(name, strlen(name));
    free(name);
    return key;
}

bool finding_pass_over(const char *folder, const struct finding *finding)
{
    return tally_ledger() ? tally_pass_over(key_of(finding)) : !finding_is_news(folder, finding);
}

static bool store_for_harness(const char *folder, const struct finding *finding)
{
    if (!tally_ledger())
        return finding_store(folder, finding);
    uint64_t count = tally_sighting(key_of(finding));
    return !count || finding_store_case(folder, finding, count);
}

void finding_report(const struct finding *finding)
{
    const char *folder = getenv(FINDINGS_VARIABLE);
    if (suppression_hides(finding->signature) ||
        (folder && *folder && store_for_harness(folder, finding)))
        return;
    char *json = to_json(finding, 0);
    fprintf(stderr, "spirv-mutate: finding: %s", json);
    free(json);
    abort();
}

void strip_numbers(char *message)
{
    char *out = message;
    for (const char *at = message; *at && *at != '\n';) {
        if (!isdigit((unsigned char)*at)) {
            *out++ = *at++;
            continue;
        }
        while (isdigit((unsigned char)*at))
            at++;
        /* The validator follows an id with its name, as in 12[%name]. */
        if (at[0] == '[' && at[1] == '%' && strchr(at, ']'))
            at = strchr(at, ']') + 1;
        *out++ = 'N';
    }
    *out = '\0';
}
