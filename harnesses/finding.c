#include "harnesses/finding.h"

#include "harnesses/support/files.h"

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

static char *path_of(const char *folder, const struct finding *finding, const char *rest)
{
    XXH64_hash_t hash = XXH3_64bits(finding->signature, strlen(finding->signature));
    return format("%s/%s-%s-%012llx%s", folder, finding->target, finding->kind,
                  (unsigned long long)(hash >> 16), rest);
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

static char *to_json(const struct finding *finding)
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
    if (finding->rule)
        json_object_set_new(object, "rule", json_string(finding->rule));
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

bool finding_store(const char *folder, const struct finding *finding)
{
    if (!finding_is_news(folder, finding))
        return true;
    struct words module = finding->test->module;
    struct words variant = finding->variant;
    char *draft = format("%s/.draft-%d", folder, getpid());
    char *path = path_of(folder, finding, "");
    char *json = to_json(finding);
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

void finding_report(const struct finding *finding)
{
    const char *folder = getenv(FINDINGS_VARIABLE);
    if (folder && *folder && finding_store(folder, finding))
        return;
    char *json = to_json(finding);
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
