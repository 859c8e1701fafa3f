/* The signature of a reduced finding: one for each cause, as far as can be told from outside. */
#pragma once

#include "cli/reduce/reduction.h"

struct message reduction_signature(const struct reduction *r);

/* The symptom, without the types that a validator's message names. */
struct message plain_symptom(const struct verdict *verdict);
