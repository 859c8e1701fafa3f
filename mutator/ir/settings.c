/* The settings marker: "key=value" words. */
#include "mutator/ir/inst.h"
#include "mutator/ir/marker.h"

#include <stdio.h>

#define TEXT_FIELD(name)                                                                           \
    {                                                                                              \
        " " #name "=", offsetof(struct spvmut_settings, name),                                     \
            sizeof(((struct spvmut_settings *)NULL)->name)                                         \
    }

static const struct text_field {
    const char *key;
    size_t offset, size;
} text_fields[] = {TEXT_FIELD(env), TEXT_FIELD(opt), TEXT_FIELD(val)};

bool settings_check(const struct spvmut_settings *settings, struct problem *problem)
{
    for (size_t i = 0; i < COUNT_OF(text_fields); i++) {
        const struct text_field *field = &text_fields[i];
        const char *value = (const char *)settings + field->offset;
        size_t length = 0;
        while (length < field->size && value[length] > ' ' && value[length] <= '~')
            length++;
        if (length == field->size || value[length])
            return problem_set(problem,
                               "the setting%s must be under %zu printable characters, without "
                               "spaces",
                               field->key, field->size);
    }
    return true;
}

bool settings_read(const char *marker, struct spvmut_settings *settings, struct problem *problem)
{
    settings->env[0] = settings->opt[0] = settings->val[0] = '\0';
    settings->inputs = 0;
    if (!marker)
        return true;
    for (size_t i = 0; i < COUNT_OF(text_fields); i++) {
        const struct text_field *field = &text_fields[i];
        const char *value = strstr(marker, field->key);
        if (!value)
            continue;
        value += strlen(field->key);
        size_t length = strcspn(value, " ");
        if (length >= field->size)
            return problem_set(problem, "the setting%s is too long", field->key);
        char *stored = memcpy((char *)settings + field->offset, value, length);
        stored[length] = '\0';
    }
    const char *inputs = strstr(marker, " inputs=");
    uint64_t seed = 0;
    if (inputs && !(read_word(&inputs, " inputs=") && read_number(&inputs, UINT32_MAX, &seed)))
        return problem_set(problem, "the setting inputs= is not a 32-bit number");
    settings->inputs = (uint32_t)seed;
    return settings_check(settings, problem);
}

void settings_write(struct module *module, const struct spvmut_settings *settings)
{
    char text[sizeof *settings + 64] = SETTINGS_MARKER;
    size_t length = strlen(text);
    for (size_t i = 0; i < COUNT_OF(text_fields); i++) {
        const char *value = (const char *)settings + text_fields[i].offset;
        if (*value)
            length += (size_t)sprintf(text + length, "%s%s", text_fields[i].key, value);
    }
    if (settings->inputs)
        length += (size_t)sprintf(text + length, " inputs=%u", settings->inputs);
    markers_remove(module, SETTINGS_MARKER);
    if (length > strlen(SETTINGS_MARKER))
        inst_add_string(module, SpvOpSourceExtension, text, length);
}
