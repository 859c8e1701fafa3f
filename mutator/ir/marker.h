/* Markers: OpSourceExtension strings that carry settings and facts. See docs/formats.md. */
#pragma once

#include "mutator/include/spvmut.h"
#include "mutator/ir/binary.h"

#define SETTINGS_MARKER "spvmut/1 settings"
#define FACTS_MARKER "spvmut/1 facts seal="
/* A module that a step has broken carries this, and is never broken again. Until its next mutation,
 * " rule=" and the step's name follow. */
#define BROKEN_MARKER "spvmut/1 broken"

/* The text of the first marker that starts with `prefix`, or NULL. Needs no parse. */
char *marker_in_binary(struct binary binary, const char *prefix);
/* Likewise, in a module. */
const char *marker_in_module(const struct module *module, const char *prefix);
void markers_remove(struct module *module, const char *prefix);

/* Reads decimal digits. Returns false, and stays, if there are none or the number is too large. */
bool read_number(const char **text, uint64_t most, uint64_t *number);
/* Moves past `word` if the text starts with it. */
bool read_word(const char **text, const char *word);

/* `marker` may be NULL, for the defaults. `defined` is a fact, and is left alone. */
bool settings_read(const char *marker, struct spvmut_settings *settings, struct problem *problem);
bool settings_check(const struct spvmut_settings *settings, struct problem *problem);
void settings_write(struct module *module, const struct spvmut_settings *settings);
