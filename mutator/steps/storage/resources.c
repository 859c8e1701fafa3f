#include "mutator/steps/storage/resources.h"

#include "mutator/steps/descriptors.h"

enum {
    MOST_LOOKS = 512,
    MOST_SETS = 4,
    BINDINGS = 32,
    MOST_DESCRIPTORS = 16,
};

struct inst *resource_pick(struct writer *w, inst_test *test)
{
    struct inst *found = NULL;
    uint32_t count = 0;
    struct inst *inst = w->module->section_last[SECTION_DECLARATIONS];
    for (uint32_t i = 0; i < MOST_LOOKS && inst && inst->section == SECTION_DECLARATIONS; i++) {
        if (inst->op == SpvOpVariable && type_pointee(inst->type) && test(inst) &&
            one_in(w->cx, ++count))
            found = inst;
        inst = inst->prev;
    }
    return found;
}

bool resource_is_absent(const struct module *module, inst_test *test)
{
    uint32_t looked = 0;
    for (const struct inst *inst = module->section_last[SECTION_DECLARATIONS];
         inst && inst->section == SECTION_DECLARATIONS; inst = inst->prev)
        if (++looked > MOST_LOOKS || (inst->op == SpvOpVariable && test(inst)))
            return false;
    return true;
}

bool resource_may_add(struct writer *w, enum resource_kind kind, uint32_t count)
{
    /* The results are a storage buffer, and the inputs and the known words are uniform ones. */
    uint32_t spare = kind == RESOURCE_UNIFORM_BUFFER   ? 1U + !w->inputs
                     : kind == RESOURCE_STORAGE_BUFFER ? !w->results.variables[0]
                                                       : 0;
    return interfaces_are_short(w->module) &&
           profile_has_room_for(w->cx->profile, w->module, kind, count + spare) &&
           descriptors_of(w->module).total + count <= MOST_DESCRIPTORS;
}

struct inst *resource_declare(struct writer *w, SpvStorageClass storage, struct inst *type,
                              const struct inst *twin)
{
    uint32_t sets = w->cx->profile->limits.sets;
    uint32_t set = pick_below(w->cx, sets < MOST_SETS ? sets : MOST_SETS);
    uint32_t binding = pick_below(w->cx, BINDINGS);
    uint32_t taken = descriptors_of(w->module).low_bindings;
    while (taken >> binding & 1)
        binding = (binding + 1) % BINDINGS;
    if (twin) {
        set = decoration_literal_of(twin, SpvDecorationDescriptorSet);
        binding = decoration_literal_of(twin, SpvDecorationBinding);
    }
    struct inst *variable = add_listed_variable(w->module, storage, type);
    add_literal_decoration(w->module, variable, SpvDecorationDescriptorSet, set);
    add_literal_decoration(w->module, variable, SpvDecorationBinding, binding);
    return variable;
}
