#include "mutator/steps/memory/variable_pointers.h"

enum {
    MOST_USES = 256
};

/* Like `type`, with that ArrayStride. Nothing removes a decorated type, so it is made once.
 * NULL if there are too many to look through. */
static struct inst *strided_pointer(struct module *module, struct inst *type, uint32_t stride)
{
    uint32_t looked = 0;
    foreach_use (use, type_pointee(type)) {
        if (++looked > MOST_USES)
            return NULL;
        if (type_points_into(use->user, type->words[0]) &&
            decoration_literal_of(use->user, SpvDecorationArrayStride) == stride)
            return use->user;
    }
    struct inst *strided = inst_create(module, SpvOpTypePointer, NULL, args_of(module, type, 0));
    inst_place_in_section(module, strided, SECTION_DECLARATIONS);
    add_literal_decoration(module, strided, SpvDecorationArrayStride, stride);
    return strided;
}

/* &a[i] becomes &a[0] + i. */
static bool offset_pointer(struct step_context *cx, struct inst *site)
{
    struct inst *chain = operand(site, 0);
    const struct inst *array = variable_pointer_base(chain) ? variable_pointer_array(chain) : NULL;
    if (!array)
        return false;
    struct requirement needed = variable_pointer_requirement(cx->module, chain);
    uint32_t stride = decoration_literal_of(array, SpvDecorationArrayStride);
    bool is_buffer = type_points_into(chain->type, SpvStorageClassStorageBuffer);
    /* With explicit layouts, even a pointer to shared memory would need a stride. */
    if (is_buffer != (stride != NO_LITERAL) || !may_require(cx, needed) ||
        (!is_buffer &&
         module_has_capability(cx->module, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR)))
        return false;
    struct inst *type = is_buffer ? strided_pointer(cx->module, chain->type, stride) : chain->type;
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
