#include "mutator/edit/idle.h"
#include "mutator/edit/remove.h"
#include "mutator/steps/lowerings/memory_loop.h"

/* An argument must be a whole variable, and a parameter would not have its decorations. */
static bool is_array_variable(const struct inst *inst)
{
    if (inst->op != SpvOpVariable || !type_is_private_pointer(inst->type) ||
        inst->flags & (INST_DECORATED | INST_PINNED))
        return false;
    const struct inst *array = type_pointee(inst->type);
    return array->op == SpvOpTypeArray && type_is_plain(array);
}

/* The variable whose contents the write copies, or NULL. Parameters may not alias. */
static struct inst *copied_variable(const struct inst *write)
{
    struct inst *source = operand(write, 1);
    if (write->op == SpvOpStore) {
        if (source != write->prev || source->op != SpvOpLoad || source->word_count != 1)
            return NULL;
        source = operand(source, 0);
    }
    const struct inst *target = operand(write, 0);
    return source != target && is_array_variable(source) &&
                   type_pointee(source->type) == type_pointee(target->type)
               ? source
               : NULL;
}

/* The value that an array has in each element, or NULL. */
static struct inst *repeated_element(const struct inst *array)
{
    if ((array->op != SpvOpConstantComposite && array->op != SpvOpCompositeConstruct) ||
        !array->word_count)
        return NULL;
    struct inst *element = operand(array, 0);
    foreach_operand (use, array)
        if (use->value != element)
            return NULL;
    return element->type == type_member(array->type, 0) && value_is_plain(element) ? element : NULL;
}

static bool lower_array_write(struct step_context *cx, struct inst *site)
{
    struct inst *target = operand(site, 0);
    if (site->word_count != 2 || !is_array_variable(target))
        return false;
    struct inst *array = type_pointee(target->type);
    struct inst *value = operand(site, 1);
    struct inst *source = copied_variable(site);
    if (!source && value->type == array)
        source = repeated_element(value);
    if ((!source && value->op != SpvOpConstantNull) ||
        !memory_loop_fits(cx, site->block, type_member_count(array)))
        return false;

    struct builder b = builder_before(site);
    memory_loop_call(&b, target, source ? source : constant_null(cx->module, operand(array, 0)));
    remove_with_operands(cx->module, site);
    return true;
}

const struct step step_lower_array_write = {
    .summary = "Turns a write that fills or copies a whole array into a call to a loop.",
    .effect = EFFECT_GROWS,
    .weight = 2,
    .sites = site_is_memory_write,
    .apply = lower_array_write,
};
