#include "mutator/steps/memory/relocation.h"

enum {
    MOST_USES = 64,
    LONGEST_PROLOGUE = 256,
    POINTER_TYPE_WORDS = 4
};

struct tally {
    uint32_t uses, chains;
};

/* Anything else, such as a call, may need a pointer of this very type, or a whole variable. */
static bool is_only_accessed(const struct inst *pointer, struct tally *tally)
{
    foreach_use (use, pointer) {
        const struct inst *user = use->user;
        uint32_t index = use_index(use);
        bool continues = inst_is_access_chain(user) && index == 0;
        tally->chains += continues;
        if (++tally->uses > MOST_USES || !user->block ||
            user->block->function != pointer->block->function)
            return false;
        if (continues ? !is_only_accessed(user, tally)
                      : !(site_is_access(user) && index == 0) &&
                            !(user->op == SpvOpCopyMemory && index < 2))
            return false;
    }
    return type_pointee(pointer->type) && !pointer->typed_count && !(pointer->flags & INST_PINNED);
}

bool relocation_begin(struct step_context *cx, struct inst *variable, struct builder *b)
{
    struct tally tally = {0};
    if (!variable->uses || !pointer_own_variable(variable) ||
        variable->block != function_entry(variable->block->function) ||
        !is_only_accessed(variable, &tally))
        return false;
    struct inst *last = variable;
    for (uint32_t i = 0; inst_is_prologue(last->next); i++, last = last->next)
        if (i == LONGEST_PROLOGUE)
            return false;
    *b = builder_after(last);
    return may_grow(
        cx, variable->block,
        (struct growth){.words = tally.chains * POINTER_TYPE_WORDS, .ids = tally.chains});
}

static void move_chains(struct module *module, const struct inst *base, SpvStorageClass storage)
{
    foreach_use (use, base) {
        struct inst *chain = use->user;
        if (!inst_is_access_chain(chain))
            continue;
        inst_change_result_type(module, chain,
                                type_pointer(module, storage, type_pointee(chain->type)));
        move_chains(module, chain, storage);
    }
}

void relocation_finish(struct builder *b, struct inst *variable, struct inst *home)
{
    /* An initializer holds anew on each call. */
    if (variable->operand_count > 1)
        build_store(b, home, operand(variable, 1));
    if (home->type->words[0] != variable->type->words[0])
        move_chains(b->module, variable, home->type->words[0]);
    inst_replace_uses(variable, home);
    inst_remove(b->module, variable);
}
