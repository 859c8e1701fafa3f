#include "mutator/ir/interface.h"

#include "mutator/ir/inst.h"

struct inst *module_only_entry_point(const struct module *module)
{
    struct inst *entry = module->section_last[SECTION_ENTRY_POINTS];
    bool is_only = entry && entry->op == SpvOpEntryPoint && entry->prev->op != SpvOpEntryPoint;
    return is_only && !(module->features & FEATURE_LINKAGE) ? entry : NULL;
}

void interface_append(struct module *module, struct inst *entry, struct inst *variable)
{
    struct args interface = args_of(module, entry, 1);
    args_add(&interface, ID(variable));
    inst_rewrite(module, entry, SpvOpEntryPoint, interface);
}

/* From SPIR-V 1.4, an entry point lists every global that it uses, and may list others. */
static struct inst *last_listing_entry_point(const struct module *module, uint32_t storage)
{
    bool is_listed = module->version >= SPIRV_VERSION(1, 4) || storage == SpvStorageClassInput ||
                     storage == SpvStorageClassOutput;
    return is_listed ? module->section_last[SECTION_ENTRY_POINTS] : NULL;
}

bool interfaces_are_short(const struct module *module)
{
    enum {
        MOST_WORDS = 128
    };
    uint32_t words = 0;
    for (const struct inst *entry = last_listing_entry_point(module, SpvStorageClassPrivate);
         entry && entry->op == SpvOpEntryPoint && words <= MOST_WORDS; entry = entry->prev)
        words += entry->word_count;
    return words <= MOST_WORDS;
}

static bool interface_lists(const struct inst *entry, const struct inst *variable)
{
    foreach_operand (use, entry)
        if (use->value == variable)
            return true;
    return false;
}

bool interfaces_allow(const struct module *module, const struct inst *variable)
{
    for (const struct inst *entry = last_listing_entry_point(module, variable->words[0]);
         entry && entry->op == SpvOpEntryPoint; entry = entry->prev)
        if (!interface_lists(entry, variable))
            return false;
    return true;
}

void interfaces_add(struct module *module, struct inst *variable)
{
    for (struct inst *entry = last_listing_entry_point(module, variable->words[0]);
         entry && entry->op == SpvOpEntryPoint; entry = entry->prev)
        if (!interface_lists(entry, variable))
            interface_append(module, entry, variable);
}

bool is_only_in_interfaces(const struct inst *inst)
{
    foreach_use (use, inst)
        if (use->user->op != SpvOpEntryPoint || use_index(use) == 1)
            return false;
    return !inst->typed_count && !(inst->flags & INST_PINNED);
}

void interfaces_remove(struct module *module, const struct inst *variable)
{
    while (variable->uses)
        inst_remove_operands(module, variable->uses->user, use_index(variable->uses), 1);
}
