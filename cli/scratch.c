#include "cli/scratch.h"

#include "cli/command.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char folder[PATH_MAX];

struct path scratch_path(const char *name)
{
    if (!*folder) {
        const char *parent = getenv("TMPDIR");
        parent = parent && *parent ? parent : "/tmp";
        snprintf(folder, sizeof folder, "%s/spirv-mutate-XXXXXX", parent);
        if (!mkdtemp(folder)) {
            *folder = '\0';
            refuse("cannot make a folder in %s (%s)", parent, strerror(errno));
        }
    }
    struct path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

void scratch_remove(void)
{
    if (*folder)
        remove_tree(folder);
    *folder = '\0';
}
