/* Questions about selections. */
#pragma once

#include "mutator/steps/step.h"

/* Where a conditional branch or switch always goes, or NULL. */
struct block *branch_known_target(const struct inst *branch);

/* Whether a single edge leads to the block, and it has no phis. */
bool block_is_plain_arm(const struct block *block);

/* The blocks of a construct, its header first. Empty if there are more than MAX_REGION_BLOCKS. */
block_list construct_blocks(struct block *header);

/* Whether the construct's code works however `choice` divides the invocations that enter it. */
bool construct_may_regroup(block_list blocks, struct inst *choice);
