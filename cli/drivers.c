#include "cli/device.h"
#include "cli/run_report.h"
#include "harnesses/drivers/profile_union.h"
#include "harnesses/finding.h"

enum {
    COLUMNS = 100
};

static const char *profiled;
static int json;

static const struct poptOption table[] = {
    {"json", 0, POPT_ARG_NONE, &json, 0, "print them as JSON, with their extensions", NULL},
    {"profile", 0, POPT_ARG_STRING, &profiled, 0, "print this one's profile for the mutator",
     "DRIVER"},
    POPT_AUTOHELP POPT_TABLEEND,
};

/* The device's description, under the name that --on takes; or why it does not start. */
static json_t *describe(const char *name, bool is_configuration)
{
    struct message why;
    struct panel *panel = panel_open(name, &why);
    json_t *entry =
        json_pack("{so sb}", "name", json_string_nocheck(name), "configured", is_configuration);
    if (panel) {
        json_object_set(entry, "device", json_object_get(panel->descriptions[0], "name"));
        json_object_set_new(entry, "version", json_ascii(panel->drivers[0].version));
        json_object_update_missing(entry, panel->descriptions[0]);
    } else {
        json_object_set_new(entry, "error", json_ascii(why.text));
    }
    panel_close(panel);
    return entry;
}

static const char *text_at(const json_t *entry, const char *key)
{
    const char *text = json_string_value(json_object_get(entry, key));
    return text ? text : "";
}

static void print_entry(const json_t *entry)
{
    printf("%s (%s)\n", text_at(entry, "name"),
           json_is_true(json_object_get(entry, "configured")) ? "configuration" : "device");
    if (*text_at(entry, "error")) {
        printf("  unusable: %s\n", text_at(entry, "error"));
        return;
    }
    printf("  %s\n  Vulkan %s, subgroups of %d%s\n", text_at(entry, "version"),
           text_at(entry, "api_version"),
           (int)json_integer_value(json_object_get(entry, "subgroup_size")),
           json_is_true(json_object_get(entry, "can_run")) ? "" : ", compiles only");
    const json_t *features = json_object_get(entry, "features");
    int column = printf("  features:");
    for (size_t i = 0; i < json_array_size(features); i++) {
        const char *feature = json_string_value(json_array_get(features, i));
        if (column + (int)strlen(feature) >= COLUMNS)
            column = printf("\n   ") - 1;
        column += printf(" %s", feature);
    }
    putchar('\n');
}

static int list_drivers(void)
{
    struct message why;
    json_t *configurations = configurations_read(&why);
    if (!configurations)
        refuse("%s", why.text);
    json_t *entries = json_array();
    for (void *at = json_object_iter(configurations); at;
         at = json_object_iter_next(configurations, at))
        json_array_append_new(entries, describe(json_object_iter_key(at), true));
    json_t *devices = driver_names_of_devices(&why);
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const char *name = json_string_value(json_array_get(devices, i));
        if (!json_object_get(configurations, name))
            json_array_append_new(entries, describe(name, false));
    }
    if (!json_array_size(entries))
        refuse("%s", why.text);
    if (json)
        print_json(json_incref(entries));
    for (size_t i = 0; !json && i < json_array_size(entries); i++)
        print_entry(json_array_get(entries, i));
    char *path = configurations_path();
    if (!json)
        printf("\nConfigurations come from %s; see docs/drivers.md.\n", path);
    free(path);
    json_decref(entries);
    json_decref(devices);
    json_decref(configurations);
    return EXIT_CLEAN;
}

int command_drivers(int argc, const char **argv)
{
    parse_arguments(argc, argv, table, NULL);
    if (!profiled)
        return list_drivers();
    if (json)
        refuse("a profile is plain text, so --profile takes no --json");
    struct panel *panel = open_drivers(profiled);
    char *profile = profile_union(panel);
    fputs(panel->count > 1 ? profile : panel->profiles[0], stdout);
    free(profile);
    panel_close(panel);
    return EXIT_CLEAN;
}
