/* Any program as a target. See docs/reduction.md. */
#pragma once

#include "harnesses/oracles/verdict.h"

struct tool {
    const char *command; /* words as a shell splits them, with {in} and perhaps {out} */
    const char *then;    /* likewise, from the first one's output back to SPIR-V; or NULL */
    const char *folder;  /* for their files; each run empties it */
    double seconds;      /* a program that takes longer hangs */
};

struct tool_result {
    /* A crash or hang, with its signature as the symptom. Otherwise why there is no output; that is
     * conclusive if the tool succeeded and is not meant to write SPIR-V. */
    struct verdict verdict;
    struct words output; /* from malloc */
    int status;          /* as a shell gives it */
    char log[16384];     /* the end of what the last program printed */
};

enum {
    TOOL_NOT_STARTED = 127
};

/* Whether the quotes close, and the file names are where they must be. */
bool tool_is_sound(const struct tool *tool, struct message *why);
void tool_run(const struct tool *tool, struct words module, struct tool_result *result);
/* The same for words that are split already, which end with NULL. It ignores `command`. */
void tool_run_words(const struct tool *tool, const char *const *words, struct words module,
                    struct tool_result *result);

/* The words of a command, which end with NULL; one free() releases them all. Quotes and backslashes
 * work as in a shell, and nothing is expanded. NULL if a quote stays open. */
const char **tool_split(const char *command);
