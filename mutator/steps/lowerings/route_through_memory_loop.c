#include "mutator/steps/lowerings/memory_loop.h"

enum {
    MOST_ELEMENTS = 4
};

static bool route_through_memory_loop(struct step_context *cx, struct inst *site)
{
    struct use *use = pick_operand(cx, site, NULL);
    if (!use)
        return false;
    struct inst *type = use->value->type;
    bool is_array = type->op == SpvOpTypeArray;
    uint32_t length = is_array ? type_member_count(type) : 1 + pick_below(cx, MOST_ELEMENTS);
    if ((!is_array && type->plain_size * length >= MAX_PLAIN_SIZE) ||
        !memory_loop_fits(cx, use_block(use), length))
        return false;

    struct module *module = cx->module;
    struct builder b = builder_before_use(use);
    struct inst *array = is_array ? type
                                  : intern(module, SpvOpTypeArray, NULL,
                                           ARGS(ID(type), ID(constant_uint32(module, length))));
    struct inst *pointer = type_pointer(module, SpvStorageClassFunction, array);
    struct inst *variable = build_local_variable(&b, pointer);
    if (is_array)
        build_store(&b, variable, use->value);
    else
        memory_loop_call(&b, variable, use->value);
    if (is_array || one_in(cx, 2)) {
        struct inst *copy = build_local_variable(&b, pointer);
        memory_loop_call(&b, copy, variable);
        variable = copy;
    }
    struct inst *loaded = build_load(&b, variable);
    return route_use(cx, use,
                     is_array ? loaded : build_extract(&b, loaded, pick_below(cx, length)));
}

const struct step step_route_through_memory_loop = {
    .summary = "Routes a value through arrays that helpers set and copy in loops.",
    .effect = EFFECT_GROWS,
    .weight = 1,
    .sites = site_has_free_operands,
    .apply = route_through_memory_loop,
};
