/* Files that a command passes to other programs. */
#pragma once

#include <limits.h>

struct path {
    char text[PATH_MAX + NAME_MAX];
};

/* A path in a private folder, which goes when the command ends. */
struct path scratch_path(const char *name);
void scratch_remove(void);
