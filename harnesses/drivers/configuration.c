#include "harnesses/drivers/configuration.h"

#include "harnesses/crash_log.h"
#include "harnesses/support/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    CONFIGURATIONS_FORMAT = 1,
    MAX_FILE_BYTES = 1 << 20,
    MAX_NAME_LENGTH = 100,
};

static const char *setting(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value ? value : NULL;
}

char *configurations_path(void)
{
    if (setting(CONFIGURATIONS_VARIABLE))
        return format("%s", setting(CONFIGURATIONS_VARIABLE));
    if (setting("XDG_CONFIG_HOME"))
        return format("%s/spirv-mutate/drivers.json", setting("XDG_CONFIG_HOME"));
    return format("%s/.config/spirv-mutate/drivers.json", setting("HOME") ? setting("HOME") : "");
}

/* An ICD file's path starts at the folder of the file that names it. */
static void resolve_icd(json_t *entry, const char *icd, const char *path)
{
    char *real = realpath(path, NULL);
    if (real && *icd != '/') {
        char *whole = format("%.*s/%s", (int)(strrchr(real, '/') - real), real, icd);
        json_object_set_new(entry, "icd", json_string_nocheck(whole));
        free(whole);
    }
    free(real);
}

/* Returns what is wrong with it, or NULL. */
static const char *settle(const char *name, json_t *entry, const char *path, json_error_t *error)
{
    const char *icd = NULL;
    const char *device;
    json_t *environment = NULL;
    double timeout = 1;
    if (!*name || strlen(name) > MAX_NAME_LENGTH || strpbrk(name, ",()") ||
        !strcmp(name, "interpreter"))
        return "a name has 1 to 100 characters, no comma or parenthesis, and is not 'interpreter'";
    if (json_unpack_ex(entry, error, JSON_STRICT, "{s?s s?s s?o s?F}", "icd", &icd, "device",
                       &device, "env", &environment, "timeout", &timeout))
        return error->text;
    if (timeout <= 0 || timeout > 3600)
        return "its timeout must be above 0 and at most 3600 seconds";
    if (environment && !json_is_object(environment))
        return "its env must be an object";
    const char *variable;
    json_t *value;
    json_object_foreach (environment, variable, value) {
        if (!*variable || strchr(variable, '=') || !(json_is_string(value) || json_is_null(value)))
            return "its env must give each variable a string, or null to unset it";
    }
    if (icd)
        resolve_icd(entry, icd, path);
    return NULL;
}

static json_t *parse(const char *path, const char *text, struct message *why)
{
    json_error_t error;
    json_t *file = json_loads(text + (strncmp(text, "\xef\xbb\xbf", 3) ? 0 : 3),
                              JSON_REJECT_DUPLICATES, &error);
    json_t *drivers = json_object_get(file, "drivers");
    json_t *version = json_object_get(file, "format");
    *why->text = '\0';
    if (!file)
        snprintf(why->text, sizeof why->text, "%s:%d: %s (see docs/drivers.md)", path, error.line,
                 error.text);
    else if (version && json_integer_value(version) != CONFIGURATIONS_FORMAT)
        snprintf(why->text, sizeof why->text, "%s: this release reads only format 1", path);
    else if (!json_is_object(drivers))
        snprintf(why->text, sizeof why->text,
                 "%s: it must read {\"drivers\": {\"NAME\": {\"icd\": \"PATH\"}, ...}}", path);
    const char *name;
    json_t *entry;
    json_object_foreach (drivers, name, entry) {
        const char *wrong = *why->text ? NULL : settle(name, entry, path, &error);
        if (wrong)
            snprintf(why->text, sizeof why->text, "%s: '%s': %s (see docs/drivers.md)", path, name,
                     wrong);
    }
    drivers = *why->text ? NULL : json_incref(drivers);
    json_decref(file);
    return drivers;
}

json_t *configurations_read(struct message *why)
{
    char *path = configurations_path();
    size_t size;
    char *text = read_file(path, MAX_FILE_BYTES, &size);
    json_t *configurations = NULL;
    if (text)
        configurations = parse(path, text, why);
    else if (!setting(CONFIGURATIONS_VARIABLE) && access(path, F_OK) != 0)
        configurations = json_object();
    else
        snprintf(why->text, sizeof why->text, "%s: cannot read the drivers' configurations (%s)",
                 path, strerror(errno));
    free(text);
    free(path);
    return configurations;
}

json_t *configuration_names(json_t *configurations)
{
    json_t *names = json_array();
    for (void *at = json_object_iter(configurations); at;
         at = json_object_iter_next(configurations, at))
        json_array_append_new(names, json_string(json_object_iter_key(at)));
    return names;
}

struct configuration configuration_named(const json_t *configurations, const char *name)
{
    json_t *entry = json_object_get(configurations, name);
    const char *device = entry ? "" : name;
    json_t *icd = NULL;
    json_t *environment = NULL;
    struct configuration configuration = {.name = format("%s", name),
                                          .is_named = entry,
                                          .environment = json_object(),
                                          .timeout = strtod(TIMEOUT_SECONDS, NULL)};
    json_unpack(entry, "{s?o s?s s?o s?F}", "icd", &icd, "device", &device, "env", &environment,
                "timeout", &configuration.timeout);
    configuration.device = format("%s", device);
    json_object_update(configuration.environment, environment);
    /* Newer loaders prefer the first, and older ones know only the second. */
    json_object_set(configuration.environment, "VK_DRIVER_FILES", icd);
    json_object_set(configuration.environment, "VK_ICD_FILENAMES", icd);
    return configuration;
}

void configuration_free(struct configuration *configuration)
{
    free(configuration->name);
    free(configuration->device);
    json_decref(configuration->environment);
}

bool configuration_has_icd_file(const struct configuration *configuration, struct message *why)
{
    const char *icd =
        json_string_value(json_object_get(configuration->environment, "VK_DRIVER_FILES"));
    if (!icd || strchr(icd, ':') || access(icd, R_OK) == 0)
        return true;
    snprintf(why->text, sizeof why->text,
             "%s: cannot read its ICD file %s: %s (see docs/installing-drivers.md)",
             configuration->name, icd, strerror(errno));
    return false;
}

char **configuration_environment(const struct configuration *configuration)
{
    json_t *changes = configuration->environment;
    size_t count = 0;
    while (environ[count])
        count++;
    char **environment = must(calloc(count + json_object_size(changes) + 1, sizeof *environment));
    char **next = environment;
    for (char **entry = environ; *entry; entry++)
        if (!json_object_getn(changes, *entry, strcspn(*entry, "=")))
            *next++ = format("%s", *entry);
    const char *variable;
    json_t *value;
    json_object_foreach (changes, variable, value) {
        if (json_is_string(value))
            *next++ = format("%s=%s", variable, json_string_value(value));
    }
    return environment;
}

void configuration_free_environment(char **environment)
{
    for (char **entry = environment; *entry; entry++)
        free(*entry);
    free(environment);
}
