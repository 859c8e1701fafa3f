/* A module from a user's file: a binary in either byte order, or assembly text. */
#pragma once

#include "cli/command.h"

struct input {
    uint8_t *data; /* from malloc */
    size_t size;
    struct spvmut_settings settings;
};

/* The settings, and the module's marker, get the environment `env` if that is not NULL, else the
 * marker's own, else that of a text's "; env:" line. Refuses what is no module. */
struct input read_input(const char *path, const char *env);
/* Likewise, but it also refuses a module that is not well formed. Empty if `path` is NULL. */
struct input read_donor(const char *path);
/* The two halves of read_input. */
struct input read_bytes(const char *path);
struct input input_as_module(const char *path, struct input input, const char *env);

bool input_is_binary(const struct input *input);

/* Assembly has no version but in a comment. Without one, the environment or validity decides. */
void choose_version(struct words module, uint32_t stated, const char *env);

#define TARGET_ENV_OPTION(variable)                                                                \
    {                                                                                              \
        "target-env", 0, POPT_ARG_STRING, &(variable), 0,                                          \
            "the target environment, such as vulkan1.1", "ENV"                                     \
    }
