#include "mutator/steps/shapes/unused.h"

bool interface_may_grow(const struct step_context *cx, const struct inst *entry)
{
    /* Each addition copies the list. */
    enum {
        MOST_WORDS = 64
    };
    return !cx->profile->keeps_demands && module_is_shader(cx->module) && !cx->module->opaque &&
           entry->word_count <= MOST_WORDS;
}

/* The other classes suit only some stages, or one variable for each. */
bool interface_always_takes(const struct inst *inst)
{
    if (inst->op != SpvOpVariable || inst->block)
        return false;
    bool is_buffer =
        inst->words[0] == SpvStorageClassUniform || inst->words[0] == SpvStorageClassStorageBuffer;
    return is_buffer ? annotation_of_kind(inst, SpvDecorationBinding) != NULL
                     : inst->words[0] == SpvStorageClassPrivate;
}

struct inst *unused_pick_type(struct step_context *cx)
{
    struct inst *scalar = intern(cx->module, SpvOpTypeFloat, NULL, ARGS(LITERAL(32)));
    return type_vector(cx->module, scalar, 1 + pick_below(cx, 4));
}

void unused_mark(struct module *module, struct inst *inst)
{
    inst_add_global(module, SpvOpName, args_then_string(module, ARGS(ID(inst)), UNUSED_NAME));
}

struct inst *unused_variable(struct module *module, SpvStorageClass storage, struct inst *type)
{
    struct inst *variable = declare_anew(module, SpvOpVariable, type_pointer(module, storage, type),
                                         ARGS(LITERAL(storage)));
    unused_mark(module, variable);
    return variable;
}

bool site_is_entry_point(const struct inst *inst)
{
    return inst->op == SpvOpEntryPoint;
}
