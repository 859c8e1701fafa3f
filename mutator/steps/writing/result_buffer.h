/* The results of a compute shader: a storage buffer of uvec4[row][invocation], or with one
 * invocation uvec4[row], which grows as rows are taken. */
#pragma once

#include "mutator/steps/writing/writer.h"

bool result_buffer_find(struct writer *w);
/* For a scalar or vector of 32-bit numbers. */
void result_buffer_store(struct writer *w, struct inst *value);
