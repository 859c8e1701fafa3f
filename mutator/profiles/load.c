/* From the option to a profile: a name, else text, else a file. */
#include "mutator/ir/marker.h"
#include "mutator/profiles/profiles.h"

#include <errno.h>
#include <stdio.h>

enum {
    MOST_FILE_BYTES = 1 << 17,
    MOST_PATH_SHOWN = 110
};

/* Windows shells save UTF-16. Only comments can hold more than ASCII. Returns the new size. */
static size_t narrow_utf16(char *text, size_t size)
{
    size_t low = text[0] == '\xfe';
    size_t count = 0;
    for (size_t i = 2; i + 1 < size; i += 2)
        text[count++] = (char)(text[i + 1 - low] ? '?' : text[i + low]);
    return count;
}

static bool read_profile_file(struct arena *arena, struct profile *profile, const char *path,
                              struct problem *problem)
{
    char *text = arena_alloc(arena, MOST_FILE_BYTES + 1);
    FILE *file = fopen(path, "rb");
    if (!file)
        return problem_set(problem,
                           "%.40s (choose any, original, vulkan1.0 to vulkan1.4, webgpu or a file)",
                           strerror(errno));
    size_t size = fread(text, 1, MOST_FILE_BYTES + 1, file);
    int error = ferror(file) ? errno : 0;
    fclose(file);
    if (error)
        return problem_set(problem, "cannot read it (%s)", strerror(error));
    if (size > MOST_FILE_BYTES)
        return problem_set(problem, "a profile has at most %d bytes", MOST_FILE_BYTES);
    if (size >= 2 && (!memcmp(text, "\xff\xfe", 2) || !memcmp(text, "\xfe\xff", 2)))
        size = narrow_utf16(text, size);
    if (memchr(text, '\0', size))
        return problem_set(problem, "it is no text, so no profile");
    text[size] = '\0';
    const char *start = text;
    read_word(&start, "\xef\xbb\xbf");
    return profile_read_text(arena, profile, start, problem);
}

bool profile_load(struct arena *arena, struct profile *profile, const char *option,
                  struct problem *problem)
{
    if (!option || !*option)
        option = "any";
    if (profile_set_built_in(arena, profile, option))
        return true;

    struct problem why;
    const char *rest = option;
    if (read_word(&rest, PROFILE_WORD) && (*rest == ' ' || *rest == '\t'))
        return profile_read_text(arena, profile, option, &why) ||
               problem_set(problem, "the profile: %.200s", why.text);
    size_t length = strlen(option);
    size_t hidden = length > MOST_PATH_SHOWN ? length - MOST_PATH_SHOWN : 0;
    return read_profile_file(arena, profile, option, &why) ||
           problem_set(problem, "the profile %s%s: %.110s", hidden ? "..." : "", option + hidden,
                       why.text);
}
