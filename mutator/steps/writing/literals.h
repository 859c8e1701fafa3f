/* Constants that meet a demand by themselves, so that no guard hides them from a compiler. */
#pragma once

#include "mutator/steps/writing/writer.h"

/* Of any plain type: often edge values, and null at any depth. */
struct inst *pick_literal(struct writer *w, struct inst *type, struct demand demand);
/* A specialization constant with that default. It has a SpecId if any value would do. */
struct inst *specialize_literal(struct writer *w, struct inst *literal, struct demand demand);
