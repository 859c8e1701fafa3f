#include "mutator/analysis/facts.h"

static void join(struct module *module, struct synonyms *set, struct inst *value)
{
    module->synonym_count += !value->synonyms;
    value->synonyms = set;
    list_push(module->arena, &set->members, value);
}

static struct synonyms *set_of(struct module *module, struct inst *value)
{
    if (!value->synonyms) {
        /* Most sets stay small, so the first members lie next to the set. */
        enum {
            FIRST_MEMBERS = 4
        };
        struct synonyms *set = arena_array(module->arena, struct synonyms, 1);
        set->members =
            (inst_list){arena_array(module->arena, struct inst *, FIRST_MEMBERS), 0, FIRST_MEMBERS};
        list_push(module->arena, &module->synonym_sets, set);
        join(module, set, value);
    }
    return value->synonyms;
}

static bool leads_straight_to(const struct block *block, const struct block *later)
{
    enum {
        MOST_BLOCKS = 8
    };
    for (int i = 0; block && block != later && i < MOST_BLOCKS; i++)
        block = block->last->op == SpvOpBranch ? operand(block->last, 0)->block : NULL;
    return block && block == later;
}

/* A value may equal its original only because of where it is, such as after a loop. An earlier
 * value that it equals there need not equal that original everywhere. */
static bool is_transitive(const struct module *module, struct inst *a, struct inst *b)
{
    return b->id >= module->first_new_id || (original_of(a) == a && original_of(b) == b) ||
           a->block == b->block || leads_straight_to(a->block, b->block) ||
           leads_straight_to(b->block, a->block);
}

void facts_record_equal(struct module *module, struct inst *original, struct inst *copy)
{
    if (!is_transitive(module, original, copy))
        return;
    struct synonyms *set = set_of(module, original);
    struct synonyms *other = copy->synonyms;
    if (!other) {
        join(module, set, copy);
        return;
    }
    if (other == set)
        return;
    if (!original_of(copy)->block) {
        /* A global is available everywhere, which makes it the better original. */
        other = set;
        set = copy->synonyms;
    }
    for (uint32_t i = 0; i < other->members.count; i++)
        if (!inst_is_removed(other->members.at[i]))
            join(module, set, other->members.at[i]);
    other->members.count = 0;
}

void facts_forget_value(struct module *module, struct inst *value)
{
    if (!value->synonyms)
        return;
    inst_list *members = &value->synonyms->members;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < members->count; i++)
        if (members->at[i] != value)
            members->at[kept++] = members->at[i];
    members->count = kept;
    value->synonyms = NULL;
    module->synonym_count--;
}

struct inst *original_of(struct inst *value)
{
    if (!value->synonyms)
        return value;
    inst_list *members = &value->synonyms->members;
    while (inst_is_removed(members->at[0])) {
        members->at++;
        members->count--;
        members->capacity--;
    }
    return members->at[0];
}

bool value_is_stood_for(struct inst *value)
{
    if (!value->synonyms || original_of(value) != value)
        return false;
    inst_list *members = &value->synonyms->members;
    while (inst_is_removed(members->at[members->count - 1]))
        members->count--;
    return members->count > 1;
}

bool known_condition(struct inst *value, bool *truth)
{
    const struct inst *original = original_of(value);
    *truth = original->op == SpvOpConstantTrue;
    return *truth || original->op == SpvOpConstantFalse;
}

void facts_record_livesafe(struct function *function)
{
    foreach_inst (inst, &function->signature)
        inst->flags |= inst->id ? INST_LIVESAFE : 0;
}

bool function_is_livesafe(const struct function *function)
{
    foreach_inst (inst, &function->signature)
        if (!(inst->flags & INST_LIVESAFE) && (inst->op == SpvOpFunction || inst->uses))
            return false;
    return true;
}
