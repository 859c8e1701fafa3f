/* A second relaxation may round where the first did not, so the carrier is no synonym. It takes
 * over every use, which is as if the value itself had been rounded. */
#include "mutator/edit/blocks.h"
#include "mutator/steps/lowerings/helper.h"
#include "mutator/steps/shapes/relaxed.h"

enum {
    MOST_USES = 16
};

static struct inst *relax(struct module *module, struct inst *value)
{
    add_decoration(module, value, SpvDecorationRelaxedPrecision);
    return value;
}

static void write_identity(struct builder *b, struct inst *type, struct inst **parameters)
{
    relax(b->module, function_definition(b->after->block->function));
    build(b, SpvOpReturnValue, NULL, ID(relax(b->module, parameters[0])));
}

static struct inst *build_carrier(struct step_context *cx, struct inst *value)
{
    static const struct helper_recipe identity = {GENERATED_PREFIX "mediump", write_identity};
    struct builder b = builder_after(value);
    struct inst *type = value->type;
    uint32_t form = pick_below(cx, 5);
    if (form == 0 && (type_is_scalar(type) || cx->module->version >= SPIRV_VERSION(1, 4))) {
        struct known_condition known = pick_known_condition(cx, &b);
        struct inst *other = constant_null(cx->module, type);
        return build(&b, SpvOpSelect, type, ID(known.value), ID(known.truth ? value : other),
                     ID(known.truth ? other : value));
    }
    struct inst *next = value->next;
    if (form == 1 && can_split_before(next) &&
        may_grow(cx, value->block, (struct growth){.blocks = 1})) {
        struct block *head = split_before(next);
        b = builder_after(next->block->label);
        return build(&b, SpvOpPhi, type, ID(value), ID(head->label));
    }
    if (form == 2) { /* as glslang passes an argument */
        struct inst *pointer = type_pointer(cx->module, SpvStorageClassFunction, type);
        struct inst *variable = relax(cx->module, build_local_variable(&b, pointer));
        build_store(&b, variable, value);
        return build_load(&b, variable);
    }
    if (form == 3 && may_grow(cx, value->block, (struct growth){.blocks = 1, .calls = 1}))
        return helper_call(&b, &identity, type, ARGS(ID(value)));
    return build(&b, SpvOpCopyObject, type, ID(value));
}

static bool carry_relaxed_precision(struct step_context *cx, struct inst *site)
{
    struct inst *value = operand(site, 0);
    if (site->words[1] != SpvDecorationRelaxedPrecision || !relaxed_suits(cx->module, value) ||
        !value->block || value->op == SpvOpFunctionParameter || !inst_is_insertion_point(value) ||
        value->block->function->frozen || !block_is_reachable(value->block))
        return false;
    struct use *uses[MOST_USES];
    uint32_t count = 0;
    foreach_use (use, value) {
        if (count == MOST_USES || !use->user->block || use->user == value)
            return false;
        uses[count++] = use;
    }
    if (!count || !may_grow(cx, value->block, (struct growth){0}))
        return false;

    struct inst *carrier = relax(cx->module, build_carrier(cx, value));
    for (uint32_t i = 0; i < count; i++)
        use_replace(uses[i], carrier);
    return true;
}

const struct step step_carry_relaxed_precision = {
    .summary = "Passes a relaxed value through a relaxed copy, select, phi, variable or call.",
    .effect = EFFECT_GROWS,
    .scope = SCOPE_GLOBAL,
    .weight = 3,
    .sites = site_is_plain_decoration,
    .apply = carry_relaxed_precision,
};
