/* Expression trees over scalars or vectors, which can be matched against code and built as code. */
#pragma once

#include "mutator/steps/step.h"

enum sort {
    SORT_INT,
    SORT_BOOL,
    SORT_FLOAT,
    SORT_COUNT
};

/* k is any number below the width, and the same throughout an identity. */
enum leaf {
    LEAF_FIRST,
    LEAF_SECOND,
    LEAF_THIRD,
    LEAF_FOURTH,
    LEAF_ZERO,
    LEAF_ONE,
    LEAF_ONES,
    LEAF_SIGN_BIT,
    LEAF_LAST_BIT, /* the width less one */
    LEAF_FLOAT_TWO,
    LEAF_K,
    LEAF_ONE_LEFT_K,   /* 1 << k */
    LEAF_LOW_K,        /* (1 << k) - 1 */
    LEAF_ONES_LEFT_K,  /* ~0 << k */
    LEAF_ONES_RIGHT_K, /* ~0 >> k */
};

enum {
    PATTERN_VARIABLES = LEAF_ZERO,
    PATTERN_OPERANDS = 3
};

struct pattern {
    uint16_t op; /* OpNop for a leaf */
    uint8_t sort;
    uint8_t detail; /* an `enum leaf`, or the number of a GLSL.std.450 instruction */
    const struct pattern *operands[PATTERN_OPERANDS];
};

/* What a match has found. Integers share a width, but not a signedness. */
struct bindings {
    struct inst *variables[PATTERN_VARIABLES];
    struct inst *types[SORT_COUNT];
    uint32_t lanes, k;
    bool has_k;
};

uint64_t pattern_constant(enum leaf leaf, uint32_t width, uint32_t k);

bool pattern_match(const struct pattern *pattern, struct inst *value, struct bindings *bindings);

/* Whether `to` may stand for `from`, which has matched, and there is room for it. */
bool pattern_may_rewrite(struct step_context *cx, const struct block *site,
                         const struct pattern *from, const struct pattern *to,
                         const struct bindings *bindings);
/* Picks whatever is still unbound. */
struct inst *pattern_build(struct step_context *cx, struct builder *b,
                           const struct pattern *pattern, struct bindings *bindings);
