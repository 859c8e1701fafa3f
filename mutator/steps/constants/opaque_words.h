/* Unsigned 32-bit values that steps know and a compiler does not. */
#pragma once

#include "mutator/steps/step.h"

/* The most that building one adds, with the buffer and its place in the interfaces. */
enum {
    OPAQUE_WORD_WORDS = 160,
    OPAQUE_WORD_IDS = 24
};

/* Whether it is the buffer of known_buffer.h, and alone at that binding. */
bool is_known_buffer(struct module *module, const struct inst *variable);
bool may_read_known_buffer(const struct step_context *cx);
/* Declares the buffer if the module has none. */
struct inst *build_word_from_known_buffer(struct step_context *cx, struct builder *b,
                                          uint32_t word);

/* An input variable that any code of the module may read and that is always defined, or NULL. */
struct inst *pick_readable_built_in(struct step_context *cx);
struct inst *build_word_from_built_in(struct step_context *cx, struct builder *b,
                                      struct inst *built_in, uint32_t word);
