#include "mutator/steps/settings/flags.h"

#include <stdio.h>

enum {
    MOST_FLAGS = 5
};

struct spvmut_settings current_settings(const struct module *module)
{
    struct spvmut_settings settings = {0};
    struct problem problem;
    if (!settings_read(marker_in_module(module, SETTINGS_MARKER), &settings, &problem))
        return (struct spvmut_settings){0};
    return settings;
}

void edit_flags(struct step_context *cx, char *list, size_t size, const char *flag)
{
    const char *flags[MOST_FLAGS + 1];
    uint32_t count = 0;
    char *old = memcpy(arena_alloc(cx->module->scratch, size), list, size);
    for (bool keep = !one_in(cx, 3); keep && *old && count < MOST_FLAGS;) {
        flags[count++] = old;
        old += strcspn(old, ",");
        if (*old)
            *old++ = '\0';
    }
    if (count == MOST_FLAGS || (count && one_in(cx, 3))) {
        flags[pick_below(cx, count)] = flag;
    } else {
        uint32_t place = pick_below(cx, count + 1);
        memmove(flags + place + 1, flags + place, (count++ - place) * sizeof *flags);
        flags[place] = flag;
    }

    size_t length = 0;
    for (uint32_t i = 0; i < count && length + strlen(flags[i]) + 1 < size; i++)
        length += (size_t)sprintf(list + length, "%s%s", length ? "," : "", flags[i]);
}
