/* A module in the mutator's form, with its memory. */
#pragma once

#include "harnesses/targets/spirv_tools.h"
#include "mutator/ir/binary.h"

/* All zero is ready. */
struct parsed {
    struct arena arena, scratch;
    struct id_table ids;
};

/* In place of the last one. NULL if it is not well formed. */
struct module *parsed_load(struct parsed *parsed, struct words words);
/* The words last as long as the module. */
struct words parsed_emit(const struct module *module);
void parsed_free(struct parsed *parsed);
