/* Packaged optimizers and drivers have no coverage, and without any an engine keeps no mutant.
 * So harnesses also count the shapes that they see, in the engine's own map.
 * SPVMUT_SHAPE_FEEDBACK=0 turns that off, for a target that is built with coverage. */
#pragma once

#include "harnesses/targets/spirv_tools.h"

enum {
    FEEDBACK_FEATURES = 1 << 15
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

/* Each engine has its own, in feedback_ENGINE.c. */
void feedback_hit(uint32_t feature);
