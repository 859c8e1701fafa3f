#include "mutator/steps/memory/variable_pointers.h"

/* &a[i] becomes &a[0] + i. */
static bool offset_pointer(struct step_context *cx, struct inst *site)
{
    struct inst *chain = operand(site, 0);
    const struct inst *array = variable_pointer_base(chain) ? variable_pointer_array(chain) : NULL;
    if (!array)
        return false;
    struct requirement needed = variable_pointer_requirement(cx->module, chain);
    struct inst *type =
        may_require(cx, needed) ? variable_pointer_strided(cx->module, chain->type, array) : NULL;
    if (!type)
        return false;

    require(cx->module, needed);
    struct builder b = builder_before(site);
    struct args args = args_of(cx->module, chain, 0);
    struct arg index = args.at[args.count - 1];
    args.at[args.count - 1] = ID(constant_uint32(cx->module, 0));
    struct inst *first = build_args(&b, SpvOpAccessChain, type, args);
    use_replace(&site->operands[0], build(&b, SpvOpPtrAccessChain, type, ID(first), index));
    return true;
}

const struct step step_offset_pointer = {
    .summary = "Reaches an array's element by OpPtrAccessChain from its first.",
    .effect = EFFECT_GROWS,
    .weight = 1,
    .sites = site_is_access,
    .apply = offset_pointer,
};
