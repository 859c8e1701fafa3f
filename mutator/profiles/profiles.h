/* Profiles from names, files and text. See docs/profiles.md. */
#pragma once

#include "mutator/steps/profile.h"

#define PROFILE_WORD "spvmut-profile"
#define PROFILE_START PROFILE_WORD " 1"

/* `option` is a built-in name, a profile's text or a path; NULL and "" mean `any`. */
bool profile_load(struct arena *arena, struct profile *profile, const char *option,
                  struct problem *problem);
/* Returns false, and changes nothing, if there is none of that name. */
bool profile_set_built_in(struct arena *arena, struct profile *profile, const char *name);
bool profile_read_text(struct arena *arena, struct profile *profile, const char *text,
                       struct problem *problem);

struct profile_reader {
    struct arena *arena;
    struct profile *profile; /* the first line replaces it, and it is whole after every line */
    bool has_started;
};

/* Reads up to the end of a line, or a comment. */
bool profile_read_line(struct profile_reader *reader, const char *line, struct problem *problem);
