/* Questions about names and decorations. None of them sees through a decoration group. */
#pragma once

#include "mutator/ir/module.h"

/* How the names of generated functions and variables start. */
#define GENERATED_PREFIX "spvmut."

#define NO_LITERAL UINT32_MAX

/* Its OpDecorate or OpDecorateString of that kind, or NULL. Members and groups do not count. */
struct inst *annotation_of_kind(const struct inst *target, SpvDecoration decoration);
/* The literal that such a decoration takes, or NO_LITERAL. */
uint32_t decoration_literal_of(const struct inst *target, SpvDecoration decoration);
/* Whether it or a member has the decoration, with this value if it takes one. */
bool is_decorated_as(const struct inst *target, SpvDecoration decoration, uint32_t value);
/* Whether it has none but RelaxedPrecision and NoContraction. Others, such as NoSignedWrap or a
 * fast-math mode, promise something about the operands. */
bool has_only_precision_decorations(const struct inst *inst);
/* Whether one of its OpNames starts with `prefix`. */
bool annotation_names(const struct inst *target, const char *prefix);
