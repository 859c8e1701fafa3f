#include "harnesses/drivers/profile_union.h"

#include "harnesses/support/files.h"

/* A line that ends in a bound is kept under the rest of it, and any other under all of it. */
static void keep_line(json_t *lines, const char *line)
{
    bool is_bound = !strncmp(line, "limit ", 6) || !strncmp(line, "version ", 8);
    size_t length = is_bound ? (size_t)(strrchr(line, ' ') - line) : strlen(line);
    const char *kept = json_string_value(json_object_getn(lines, line, length));
    if (!kept || strtod(line + length, NULL) < strtod(kept + length, NULL))
        json_object_setn_new(lines, line, length, json_string(line));
}

char *profile_union(const struct panel *panel)
{
    json_t *lines = json_object();
    foreach_driver (i, panel_all(panel)) {
        char *text = format("%s", panel->profiles[i]);
        for (char *rest = text, *line; (line = strtok_r(rest, "\n", &rest));)
            keep_line(lines, line);
        free(text);
    }
    char *profile = format("%s", "");
    for (void *at = json_object_iter(lines); at; at = json_object_iter_next(lines, at)) {
        char *longer = format("%s%s\n", profile, json_string_value(json_object_iter_value(at)));
        free(profile);
        profile = longer;
    }
    json_decref(lines);
    return profile;
}
