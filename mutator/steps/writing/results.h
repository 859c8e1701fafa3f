/* Makes new values observable. See "Reserved buffers" in docs/formats.md. */
#pragma once

#include "mutator/steps/writing/writer.h"

/* Whether the module has a place for results, or may get one. Changes nothing. */
bool writer_find_results(struct writer *w);

/* Stores a plain value, or some parts of a large one. In a compute shader each part has a slot of
 * its own, so that one that is undefined spoils no other. */
void observe(struct writer *w, struct inst *value);

/* In a compute shader: a pointer to a uvec4 of the buffer that is this invocation's alone. Once the
 * buffer is full, other code may store anything there, so what is loaded from it is never sure. */
struct inst *write_result_row(struct writer *w);

/* Repeats the first lanes of a shorter vector. */
struct inst *build_four_lanes(struct builder *b, struct inst *vector);
/* Folds a value into a running result, so that every earlier one still shows. */
struct inst *build_mixed(struct builder *b, struct inst *old, struct inst *value);
