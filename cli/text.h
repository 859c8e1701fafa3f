/* Assembly text, as editors and shells save it. */
#pragma once

#include "cli/command.h"

struct assembly {
    struct words module;
    uint32_t version; /* from a "; Version:" line, or 0 */
    char env[64];     /* from a "; env:" line, or "" */
};

/* UTF-8 with bare line feeds, from malloc; or NULL if it is no text. */
char *decode_text(char *bytes, size_t size);

/* `bytes` must be followed by a NUL. Refuses what is not assembly, naming `path`. */
struct assembly read_assembly(const char *path, char *bytes, size_t size);
