/* Finds or adds a declaration, so that each type and constant is declared once. */
#pragma once

#include "mutator/ir/inst.h"

struct inst *intern(struct module *module, SpvOp op, struct inst *type, struct args args);
/* Adds a declaration even if it has a twin. */
struct inst *declare_anew(struct module *module, SpvOp op, struct inst *type, struct args args);
/* How many ids have a reserved binding number, in any set: 0, 1, or 2 for more. */
uint32_t reserved_binding_holders(struct module *module, uint32_t binding, struct inst **holder);
/* For when ids change. */
void intern_forget(struct module *module);
