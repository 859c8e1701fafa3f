#include "mutator/steps/step.h"

static bool add_type(struct step_context *cx, struct inst *site)
{
    uint32_t edits = cx->module->edits;
    uint32_t index;
    struct inst *type = pick_scalar_type(cx);
    for (uint32_t depth = pick_below(cx, 3); depth; depth--)
        type = pick_composite_type(cx, type, &index);
    if (one_in(cx, 4))
        type_pointer(cx->module, SpvStorageClassFunction, type);
    else if (one_in(cx, 4))
        intern(cx->module, SpvOpTypeFunction, NULL, ARGS(ID(type), ID(type)));
    return cx->module->edits != edits;
}

const struct step step_add_type = {
    .summary = "Declares a scalar, composite, pointer or function type.",
    .covers = "add_type_array add_type_boolean add_type_float add_type_function add_type_int "
              "add_type_matrix add_type_pointer add_type_struct add_type_vector",
    .effect = EFFECT_GROWS,
    .scope = SCOPE_MODULE,
    .weight = 1,
    .apply = add_type,
};
