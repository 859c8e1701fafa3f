/* The parser of a profile's lines. */
#include "mutator/ir/marker.h"
#include "mutator/profiles/profiles.h"

#define BLANKS " \t"

static const struct limit {
    const char *name;
    size_t offset;
    uint32_t vulkan_minimum;
} limits[] = {
    {"invocations", offsetof(struct profile_limits, invocations), 128},
    {"shared-bytes", offsetof(struct profile_limits, shared_bytes), 16384},
    {"storage-buffers", offsetof(struct profile_limits, storage_buffers), 4},
    {"uniform-buffers", offsetof(struct profile_limits, uniform_buffers), 12},
    {"sampled-images", offsetof(struct profile_limits, sampled_images), 16},
    {"storage-images", offsetof(struct profile_limits, storage_images), 4},
    {"samplers", offsetof(struct profile_limits, samplers), 16},
    {"push-constant-bytes", offsetof(struct profile_limits, push_constant_bytes), 128},
    {"sets", offsetof(struct profile_limits, sets), 4},
    {"fragment-outputs", offsetof(struct profile_limits, fragment_outputs), 4},
    {"varyings", offsetof(struct profile_limits, varyings), 16},
};

static const char *const lack_names[LACKS_COUNT] = {
    [LACKS_COMBINED_SAMPLERS] = "combined-samplers",
    [LACKS_DESCRIPTOR_ARRAYS] = "descriptor-arrays",
    [LACKS_TEXEL_BUFFERS] = "texel-buffers",
    [LACKS_FREE_LAYOUTS] = "free-layouts",
    [LACKS_VERTEX_STORES] = "vertex-stores",
    [LACKS_FRAGMENT_STORES] = "fragment-stores",
    [LACKS_VERTEX_SUBGROUPS] = "vertex-subgroups",
    [LACKS_FRAGMENT_SUBGROUPS] = "fragment-subgroups",
    [LACKS_SUBGROUP_EXTENDED_TYPES] = "subgroup-extended-types",
};

static char *copy_of(struct arena *arena, const char *text, size_t length)
{
    char *copy = memcpy(arena_alloc(arena, length + 1), text, length);
    copy[length] = '\0';
    return copy;
}

/* Cuts off the first word, which is "" at the end. */
static const char *next_word(char **rest)
{
    char *word = *rest;
    char *end = word + strcspn(word, BLANKS);
    *rest = end + strspn(end, BLANKS);
    *end = '\0';
    return word;
}

static bool is_number(const char *word, uint64_t *number)
{
    return read_number(&word, UINT32_MAX, number) && !*word;
}

static void set_limit(struct profile *profile, const struct limit *limit, uint32_t value)
{
    memcpy((char *)&profile->limits + limit->offset, &value, sizeof value);
}

static void allow_capability(struct profile *profile, uint64_t number)
{
    if (number < PROFILE_CAPABILITIES)
        profile->capabilities[number / 8] |= (uint8_t)(1U << number % 8);
}

static bool read_start(struct profile_reader *reader, char *rest, struct problem *problem)
{
    if (strcmp(next_word(&rest), PROFILE_WORD) != 0)
        return problem_set(problem, "a profile starts with '" PROFILE_START "'");
    if (strcmp(rest, "1") != 0)
        return problem_set(problem, "this release reads profiles of format 1, not '%.20s'", rest);
    *reader->profile = (struct profile){
        .version = SPIRV_VERSION(1, 0),
        .capabilities = arena_zeroed(reader->arena, uint8_t, PROFILE_CAPABILITIES / 8),
    };
    allow_capability(reader->profile, SpvCapabilityShader);
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        set_limit(reader->profile, &limits[i], limits[i].vulkan_minimum);
    reader->has_started = true;
    return true;
}

static bool read_version(struct profile *profile, const char *rest, struct problem *problem)
{
    uint64_t minor;
    if (!read_word(&rest, "1.") || !is_number(rest, &minor))
        return problem_set(problem, "version takes a SPIR-V version, such as 1.3");
    profile->version =
        SPIRV_VERSION(1, (minor < PROFILE_LATEST_MINOR ? (uint32_t)minor : PROFILE_LATEST_MINOR));
    return true;
}

static bool read_capabilities(struct profile *profile, char *rest)
{
    while (*rest) {
        const char *word = next_word(&rest);
        uint64_t number;
        if (is_number(word, &number))
            allow_capability(profile, number);
        for (uint32_t i = 0; i < capability_name_count; i++)
            if (!strcmp(word, capability_names[i].name))
                allow_capability(profile, capability_names[i].capability);
    }
    return true;
}

static bool read_extensions(struct arena *arena, struct profile *profile, char *rest)
{
    while (*rest) {
        const char *name = next_word(&rest);
        list_push(arena, &profile->extensions, name);
        const char **at = profile->extensions.at + profile->extensions.count - 1;
        for (; at > profile->extensions.at && strcmp(at[-1], name) > 0; at--)
            *at = at[-1];
        *at = name;
    }
    return true;
}

static bool read_limit(struct profile *profile, char *rest, struct problem *problem)
{
    const char *name = next_word(&rest);
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        uint64_t value;
        if (strcmp(name, limits[i].name) != 0)
            continue;
        if (!is_number(rest, &value))
            return problem_set(problem, "the limit %s takes one 32-bit whole number", name);
        set_limit(profile, &limits[i], (uint32_t)value);
        return true;
    }
    return problem_set(problem, "there is no limit '%.30s' (see docs/profiles.md)", name);
}

static bool read_lacks(struct profile *profile, char *rest, struct problem *problem)
{
    while (*rest) {
        const char *word = next_word(&rest);
        uint32_t lack = 0;
        while (lack < LACKS_COUNT && strcmp(word, lack_names[lack]) != 0)
            lack++;
        if (lack == LACKS_COUNT)
            return problem_set(problem, "lacks does not take '%.30s' (see docs/profiles.md)", word);
        profile->lacks |= 1U << lack;
    }
    return true;
}

static bool read_statement(struct profile_reader *reader, char *rest, struct problem *problem)
{
    if (!reader->has_started)
        return read_start(reader, rest, problem);
    const char *word = next_word(&rest);
    if (!strcmp(word, "version"))
        return read_version(reader->profile, rest, problem);
    if (!strcmp(word, "capability"))
        return read_capabilities(reader->profile, rest);
    if (!strcmp(word, "extension"))
        return read_extensions(reader->arena, reader->profile, rest);
    if (!strcmp(word, "limit"))
        return read_limit(reader->profile, rest, problem);
    if (!strcmp(word, "lacks"))
        return read_lacks(reader->profile, rest, problem);
    return problem_set(problem, "'%.30s' is not version, capability, extension, limit or lacks",
                       word);
}

bool profile_read_line(struct profile_reader *reader, const char *line, struct problem *problem)
{
    line += strspn(line, BLANKS);
    size_t length = strcspn(line, "#\r\n");
    while (length && strchr(BLANKS, line[length - 1]))
        length--;
    if (!length)
        return true;
    if (!read_statement(reader, copy_of(reader->arena, line, length), problem))
        return false;
    const char *kept = copy_of(reader->arena, line, length);
    list_push(reader->arena, &reader->profile->lines, kept);
    return true;
}

bool profile_read_text(struct arena *arena, struct profile *profile, const char *text,
                       struct problem *problem)
{
    struct profile_reader reader = {arena, profile};
    for (uint32_t number = 1; *text; number++) {
        struct problem why;
        if (!profile_read_line(&reader, text, &why))
            return problem_set(problem, "line %u: %.200s", number, why.text);
        text += strcspn(text, "\r\n");
        text += *text == '\r';
        text += *text == '\n';
    }
    return reader.has_started ||
           problem_set(problem, "it is empty, and a profile starts with '" PROFILE_START "'");
}
