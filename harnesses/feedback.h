/* Packaged optimizers and drivers have no coverage, and without any an engine keeps no mutant.
 * So harnesses also count the shapes that they see, in the engine's own map.
 * SPVMUT_SHAPE_FEEDBACK=0 turns that off, for a target that is built with coverage. */
#pragma once

#include "harnesses/targets/spirv_tools.h"

enum {
    FEEDBACK_FEATURES = 1 << 15,
    FEEDBACK_MAPS = 2
};

/* A harness that gets coverage from another process has this many more, after those. */
#ifndef FEEDBACK_TARGET_FEATURES
#define FEEDBACK_TARGET_FEATURES 0
#endif

/* Which opcodes follow each other. `what` keeps one module of a run apart from another. */
void feedback_note_module(const char *what, struct words module);
/* The same for the input of a run, if the target gets it. */
void feedback_note_input(struct words module, bool is_taken);
/* Which opcodes the last of the passes made more or fewer of, and what they rewrote into what. */
void feedback_note_change(const char *passes, struct words before, struct words after);
void feedback_note_text(const char *text);

/* Counters that the engine reads after a run. */
struct feedback_map {
    uint8_t *counters;
    size_t size;
};

/* Each engine has its own of these, in feedback_ENGINE.c. A map may be empty. */
void feedback_hit(uint32_t feature);
struct feedback_map feedback_map(uint32_t index);
