/* What an instruction does besides giving a result, and who may see the memory that it touches. */
#pragma once

#include "mutator/ir/module.h"

/* The pointer that Modf or Frexp stores a part through; NULL for any other instruction. */
struct inst *pointer_for_second_part(const struct inst *inst);
bool inst_is_atomic(const struct inst *inst);
bool inst_is_debug_info(const struct inst *inst);
bool inst_is_derivative(const struct inst *inst);
/* Whether it reads, and does nothing else, though inst_has_no_effect may not say so. */
bool inst_only_reads(const struct inst *inst);
/* Whether it is one that new code stores its results in. Nothing is sure that is read from there.
 */
bool variable_holds_results(const struct inst *variable);
bool pointer_leads_to_results(struct inst *pointer);
/* Whether it leads into a uniform block or the push constants. */
bool pointer_is_read_only(struct inst *pointer);
