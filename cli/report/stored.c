#include "cli/report/stored.h"

#include "cli/report/template.h"
#include "harnesses/support/files.h"
#include "mutator/ir/marker.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *stored_text(const json_t *finding, const char *key)
{
    const char *text = json_string_value(json_object_get(finding, key));
    return text ? text : "";
}

bool stored_is(const json_t *finding, const char *key)
{
    return json_is_true(json_object_get(finding, key));
}

char *stored_file(const char *folder, const char *name, size_t *size)
{
    char *path = format("%s/%s", folder, name);
    char *bytes = read_file(path, 8 * SPVMUT_MAX_MODULE_BYTES, size ? size : &(size_t){0});
    free(path);
    return bytes;
}

struct test_case stored_module(const char *folder, const char *name)
{
    size_t size;
    char *bytes = stored_file(folder, name, &size);
    struct test_case test = test_case_read((uint8_t *)bytes, bytes ? size : 0);
    free(bytes);
    return test;
}

bool stored_write(const char *folder, const char *name, const void *data, size_t size)
{
    char *path = format("%s/%s", folder, name);
    bool is_written = write_file(path, data, size);
    free(path);
    return is_written;
}

char *stored_without_folders(const char *text)
{
    char *copy = format("%s", text);
    char *out = copy;
    for (const char *at = text; *at;) {
        bool starts_path = *at == '/' && (isalpha((unsigned char)at[1]) || at[1] == '.') &&
                           (at == text || strchr(" \t\n(='\"`", at[-1]));
        if (starts_path)
            at = (const char *)memrchr(at, '/', strcspn(at, " \t\n:)'\"`")) + 1;
        else
            *out++ = *at++;
    }
    *out = '\0';
    return copy;
}

static void set_text(json_t *finding, const char *key, char *text)
{
    json_object_set_new(finding, key, template_text(text));
}

/* As is_opt, or is_wrong_value. */
static void set_switch(json_t *finding, const char *value)
{
    char *key = format("is_%s", value);
    for (char *at = key; (at = strchr(at, '-'));)
        *at = '_';
    json_object_set_new(finding, key, json_true());
    free(key);
}

/* The engine's greeting tells a maintainer nothing. */
static void trim_log(json_t *finding)
{
    const char *log = stored_text(finding, "detail");
    const char *running =
        strncmp(log, "INFO: ", strlen("INFO: ")) ? NULL : strstr(log, "\nRunning: ");
    if (running && strchr(running + 1, '\n'))
        set_text(finding, "detail", format("%s", strchr(running + 1, '\n') + 1));
}

/* Unlike a marker, spirv-val takes the environment as a word of its own. */
static void split_validator_flags(json_t *finding)
{
    json_t *flags = json_object_get(finding, "flags");
    for (size_t i = 0; i < json_array_size(flags); i++) {
        const char *flag = json_string_value(json_array_get(flags, i));
        if (flag && read_word(&flag, "--target-env=")) {
            json_array_insert_new(flags, i + 1, json_string(flag));
            json_array_set_new(flags, i++, json_string("--target-env"));
        }
    }
}

static void join_flags(json_t *finding, const char *key, const char *separator)
{
    const json_t *flags = json_object_get(finding, "flags");
    char *joined = format("%s", "");
    for (size_t i = 0; i < json_array_size(flags); i++) {
        const char *flag = json_string_value(json_array_get(flags, i));
        char *longer = format("%s%s%s", joined, i ? separator : "", flag ? flag : "");
        free(joined);
        joined = longer;
    }
    set_text(finding, key, joined);
}

/* The pass, driver or program to blame. Before `driver` was a key, it started the signature. */
static void name_culprit(json_t *finding)
{
    const char *signature = stored_text(finding, "signature");
    const char *passes = stored_text(finding, "passes");
    const char *pass = strrchr(passes, ',') ? strrchr(passes, ',') + 1 : passes;
    const char *driver = stored_text(finding, "driver");
    const char *command = stored_text(finding, "command_shown");
    if (*command)
        set_text(finding, "culprit", format("%.*s", (int)strcspn(command, " "), command));
    else if (stored_is(finding, "is_opt"))
        set_text(finding, "culprit", format("%.*s", (int)strcspn(pass, "="), pass));
    else if (stored_is(finding, "is_val"))
        set_text(finding, "culprit", format("spirv-val"));
    else if (*driver)
        set_text(finding, "culprit", format("%s", driver));
    else if (strstr(signature, ": "))
        set_text(finding, "culprit",
                 format("%.*s", (int)(strstr(signature, ": ") - signature), signature));
    else
        set_text(finding, "culprit", format("%s", stored_text(finding, "target")));

    /* A signature often starts with the culprit. */
    const char *culprit = stored_text(finding, "culprit");
    const char *colon = strstr(signature, ": ");
    size_t length = strlen(culprit);
    bool repeats = colon && !strncmp(signature, culprit, length) &&
                   (signature + length == colon || signature[length] == '=');
    const char *symptom = repeats ? colon + 2 : signature;
    const char *caller = stored_is(finding, "is_crash") && !strstr(symptom, "Assertion `")
                             ? strstr(symptom, " < ")
                             : NULL;
    set_text(finding, "symptom", format("%s", symptom));
    set_text(finding, "headline",
             format("%.*s", caller ? (int)(caller - symptom) : INT_MAX, symptom));
}

/* From "PLACE: expected A, actual B (entry point E, input set N)". */
static void split_difference(json_t *finding)
{
    const char *detail = stored_text(finding, "detail");
    const char *expected = strstr(detail, ": expected ");
    const char *actual = expected ? strstr(expected, ", actual ") : NULL;
    const char *run = actual ? strstr(actual, " (entry point ") : NULL;
    if (!run)
        return;
    set_text(finding, "place", format("%.*s", (int)(expected - detail), detail));
    expected += strlen(": expected ");
    set_text(finding, "expected", format("%.*s", (int)(actual - expected), expected));
    actual += strlen(", actual ");
    set_text(finding, "actual", format("%.*s", (int)(run - actual), actual));
}

/* The last mention counts, since an entry point's name comes before it. */
static void find_input_set(json_t *finding)
{
    uint64_t number;
    for (const char *at = stored_text(finding, "detail"); (at = strstr(at, ", input set "));)
        if (read_word(&at, ", input set ") && read_number(&at, INT32_MAX, &number))
            json_object_set_new(finding, "input_set", json_integer((json_int_t)number));
}

static void state_expectation(json_t *finding)
{
    static const struct {
        const char *kind, *should, *does;
    } kinds[] = {
        {"crash", "It handles the module, or refuses it with a message.", "It crashes."},
        {"hang", "It finishes within seconds.", "It does not finish."},
        {"out-of-memory", "It needs little memory.", "It takes gigabytes."},
        {"leak", "It frees what it allocates.", "LeakSanitizer reports a leak."},
        {"device-lost", "It compiles and runs the module.", "The device is lost."},
        {"invalid-output", "The output is valid, as the input is.",
         "spirv-val refuses the output."},
        {"wrong-value", "The results are those that the module defines.", "They are not."},
        {"invalid-accepted", "The module is refused, since it breaks a rule.", "It is accepted."},
        {"valid-refused", "The module is accepted.", "It is refused."},
        {"round-trip", "Disassembling and assembling gives the same instructions.", "It does not."},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (!strcmp(kinds[i].kind, stored_text(finding, "kind")))
            json_object_update_new(
                finding, json_pack("{ss ss}", "should", kinds[i].should, "does", kinds[i].does));
}

static void note_needs(json_t *finding)
{
    const char *detail = stored_text(finding, "detail");
    bool asserts =
        strstr(stored_text(finding, "signature"), "Assertion `") || strstr(detail, "Assertion `");
    bool is_sanitized = strstr(detail, "ERROR: LeakSanitizer") ||
                        strstr(detail, "runtime error: ") ||
                        (strstr(detail, "ERROR: AddressSanitizer") &&
                         !strstr(detail, "Sanitizer: SEGV") && !strstr(detail, "stack-overflow"));
    json_object_set_new(finding, "needs_assertions", json_boolean(asserts));
    json_object_set_new(finding, "needs_sanitizer", json_boolean(is_sanitized && !asserts));
}

static void list_versions(json_t *finding)
{
    json_t *versions = json_array();
    const char *name;
    json_t *version;
    json_object_foreach (json_object_get(finding, "tools"), name, version)
        json_array_append_new(versions, json_pack("{ss sO}", "tool", name, "version", version));
    if (*stored_text(finding, "driver_version"))
        json_array_append_new(versions,
                              json_pack("{ss ss}", "tool", stored_text(finding, "driver"),
                                        "version", stored_text(finding, "driver_version")));
    json_object_set_new(finding, "versions", versions);
}

json_t *stored_read(const char *folder, struct message *why)
{
    char *text = stored_file(folder, "finding.json", NULL);
    json_error_t error = {.text = "it cannot be read"};
    json_t *finding = text ? json_loads(text, 0, &error) : NULL;
    free(text);
    if (!*stored_text(finding, "kind") || !*stored_text(finding, "target")) {
        snprintf(why->text, sizeof why->text, "finding.json: %s",
                 finding ? "it has no kind or no target" : error.text);
        json_decref(finding);
        return NULL;
    }
    static const char *const shown[][2] = {{"detail", "detail"},
                                           {"signature", "signature"},
                                           {"command", "command_shown"},
                                           {"then", "then_shown"}};
    for (size_t i = 0; i < COUNT_OF(shown); i++)
        set_text(finding, shown[i][1], stored_without_folders(stored_text(finding, shown[i][0])));
    set_switch(finding, stored_text(finding, "kind"));
    set_switch(finding,
               *stored_text(finding, "command") ? "command" : stored_text(finding, "target"));
    trim_log(finding);
    if (stored_is(finding, "is_val"))
        split_validator_flags(finding);
    join_flags(finding, "all_flags", " ");
    join_flags(finding, "passes", ",");
    name_culprit(finding);
    if (!*stored_text(finding, "on"))
        json_object_set(finding, "on", json_object_get(finding, "culprit"));
    split_difference(finding);
    if (stored_is(finding, "is_wrong_value"))
        find_input_set(finding);
    else
        json_object_del(finding, "input_set");
    state_expectation(finding);
    note_needs(finding);
    list_versions(finding);
    set_text(finding, "commands", template_fill("commands.sh", finding));
    return finding;
}
