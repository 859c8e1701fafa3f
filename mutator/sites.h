/* Offers a step random sites of the kind that it asks for, at a cost that does not grow with the
 * module: after a few plain searches, instructions are kept in buckets by opcode. */
#pragma once

#include "mutator/steps/step.h"

enum {
    CORE_OPCODES = 448, /* extensions' opcodes share one bucket */
    MOST_BUCKETS = UINT8_MAX
};

struct site_index {
    uint32_t searched, scanned, bucket_count;
    inst_list *buckets;
    uint8_t **answers;  /* by step and bucket: whether the step wants it */
    uint8_t *bucket_of; /* by opcode, from 1 */
};

/* All zero is empty. */
struct site_indexes {
    struct site_index body, globals;
};

/* Tries the step at a few sites, until it applies. Counts each in *tries. */
bool apply_somewhere(struct step_context *cx, struct site_indexes *indexes,
                     const struct listed_step *listed, uint64_t *tries);
