/* Writes and finds debug information: strings, and NonSemantic.Shader.DebugInfo.100. */
#pragma once

#include "mutator/steps/step.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#define DEBUG_SET_NAME "NonSemantic.Shader.DebugInfo.100"
#define DEBUG_OP(name) NonSemanticShaderDebugInfo100Debug##name

/* An OpString with that text, perhaps an earlier one. */
struct inst *debug_string(struct module *module, const char *text);
/* A line or column number, counted from 1. */
uint32_t debug_pick_number(struct step_context *cx);
/* The same as a constant. */
struct inst *debug_pick_line(struct step_context *cx);

static inline bool debug_is(const struct inst *inst, uint32_t number)
{
    return inst->op == SpvOpExtInst && inst->words[1] == number &&
           operand(inst, 0)->op == SpvOpExtInstImport &&
           inst_string_starts(operand(inst, 0), DEBUG_SET_NAME);
}

/* What new debug instructions are written with. */
struct debug_writer {
    struct module *module;
    struct inst *set, *void_type, *source, *scope;
};

/* The DebugFunctionDefinition at the start of the function, or NULL. */
struct inst *debug_definition_of(const struct function *function);
/* Fills in the writer, if the function is described, and its source has no text to stay within. */
bool debug_writer_for(const struct function *function, struct debug_writer *writer);

/* Builds at the cursor, or with none among the declarations. */
struct inst *debug_write(const struct debug_writer *writer, struct builder *b, uint32_t number,
                         struct args args);

/* Whether it is debug information of a kind that steps write, and nothing refers to it. */
bool debug_is_needless(const struct inst *inst);
/* Removes it, and then whatever only it needed. */
void debug_remove(struct module *module, struct inst *inst);
