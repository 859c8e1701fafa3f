/* Finds or adds a declaration, so that each type and constant is declared once. */
#pragma once

#include "mutator/ir/inst.h"

struct inst *intern(struct module *module, SpvOp op, struct inst *type, struct args args);
/* For when ids change. */
void intern_forget(struct module *module);
