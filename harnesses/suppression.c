#include "harnesses/suppression.h"

#include "harnesses/support/files.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    MAX_FILE_BYTES = 1 << 24
};

static char *patterns;

void suppression_load(const char *path)
{
    size_t size = 0;
    free(patterns);
    patterns = path && *path ? read_file(path, MAX_FILE_BYTES, &size) : format("%s", "");
    if (patterns && strlen(patterns) == size)
        return;
    fprintf(stderr, "spirv-mutate: %s: cannot read it as a suppression file (%s)\n", path,
            patterns ? "save it as UTF-8 text" : strerror(errno));
    _Exit(2); /* libFuzzer would take exit() for a crash of the target */
}

/* A signature that was pasted in matches itself, whatever brackets it has. */
static bool matches(char *line, const char *signature)
{
    line += strspn(line, " \t");
    for (char *end = line + strlen(line); end > line && isspace((unsigned char)end[-1]);)
        *--end = '\0';
    return *line && *line != '#' && (!strcmp(line, signature) || !fnmatch(line, signature, 0));
}

void suppression_prepare(void)
{
    if (!patterns)
        suppression_load(getenv(SUPPRESS_VARIABLE));
}

bool suppression_hides(const char *signature)
{
    suppression_prepare();
    size_t mark = strlen(BYTE_ORDER_MARK);
    char *lines = format("%s", patterns + (strncmp(patterns, BYTE_ORDER_MARK, mark) ? 0 : mark));
    bool is_hidden = false;
    for (char *rest = lines, *line; !is_hidden && (line = strsep(&rest, "\n"));)
        is_hidden = matches(line, signature);
    free(lines);
    return is_hidden;
}
