#include "mutator/edit/clone.h"

#include "mutator/analysis/available.h"
#include "mutator/analysis/facts.h"

static bool is_decoration(const struct inst *annotation)
{
    return annotation->section == SECTION_ANNOTATIONS;
}

void copy_decorations(struct module *module, const struct inst *from, struct inst *to)
{
    foreach_annotation (use, from) {
        if (!is_decoration(use->user))
            continue;
        struct args args = args_of(module, use->user, 0);
        args.at[0] = ID(to);
        inst_place_in_section(module, inst_create(module, use->user->op, NULL, args),
                              SECTION_ANNOTATIONS);
    }
}

uint32_t clone_words(const struct inst *inst)
{
    uint32_t words = inst_length(inst);
    foreach_annotation (use, inst)
        words += is_decoration(use->user) ? inst_length(use->user) : 0;
    return words;
}

void clone_as(struct cloner *cloner, struct inst *original, struct inst *copy)
{
    original->copy = copy;
    list_push(cloner->module->scratch, &cloner->mapped, original);
}

struct inst *clone_inst(struct cloner *cloner, struct builder *b, struct inst *original)
{
    struct inst *copy =
        build_args(b, original->op, original->type, args_of(b->module, original, 0));
    copy_decorations(b->module, original, copy);
    clone_as(cloner, original, copy);
    list_push(b->module->scratch, &cloner->cloned, copy);
    return copy;
}

/* The copy of a synonym equals the copy of its original, or the original if that is global. */
static void carry_synonym(struct module *module, struct inst *inst)
{
    struct inst *original = original_of(inst);
    struct inst *equal = original->block ? original->copy : original;
    if (original != inst && equal && equal->type == inst->copy->type && value_is_plain(equal) &&
        value_is_plain(inst->copy))
        facts_record_equal(module, equal, inst->copy);
}

void clone_synonyms(const struct cloner *cloner)
{
    for (uint32_t i = 0; i < cloner->mapped.count; i++)
        carry_synonym(cloner->module, cloner->mapped.at[i]);
}

/* The phi of a block that is not copied only stands for one of its sources. */
void repeat_synonyms(const struct cloner *cloner)
{
    for (uint32_t i = 0; i < cloner->mapped.count; i++) {
        struct inst *inst = cloner->mapped.at[i];
        struct inst *original = original_of(inst);
        struct inst *equal = original->copy ? original->copy : original;
        if (original != inst && (inst->op != SpvOpPhi || inst->block->label->copy) &&
            equal->type == inst->type && value_is_plain(equal))
            facts_record_equal(cloner->module, equal, inst->copy);
    }
}

void clone_finish(struct cloner *cloner)
{
    for (uint32_t i = 0; i < cloner->cloned.count; i++)
        foreach_operand (use, cloner->cloned.at[i])
            if (use->value->copy)
                use_replace(use, use->value->copy);
    for (uint32_t i = 0; i < cloner->mapped.count; i++)
        cloner->mapped.at[i]->copy = NULL;
}
