/* Tells wrong values apart by the operations that feed them. */
#pragma once

#include "harnesses/interpreter/interpreter.h"
#include "harnesses/targets/spirv_tools.h"

/* `writer` is the word at which the instruction starts that stored the value. Gives the rarest
 * family of operations behind it, as in ", after 64-bit division"; or nothing if `writer` is 0.
 * There are few families, so one fault makes few signatures. */
struct problem suspect_behind(const struct program *program, uint32_t writer);
/* The same for a module that is not loaded. */
struct problem suspect_in_module(struct words module, uint32_t writer);
