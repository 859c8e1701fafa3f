/* Pairs of expressions that are equal for all operands, at any width and with any lanes. */
#pragma once

#include "mutator/steps/algebra/pattern.h"

struct algebraic_identity {
    const struct pattern *sides[2];
};

/* Either side may replace the other, so each must be defined wherever the other is. */
extern const struct algebraic_identity algebraic_identities[];
extern const uint32_t algebraic_identity_count;

/* The first side is a lone variable. */
extern const struct algebraic_identity algebraic_equations[];
extern const uint32_t algebraic_equation_count;
