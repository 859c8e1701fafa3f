#include "mutator/ir/check.h"

#include "mutator/ir/operations.h"

struct tally {
    uint32_t words, insts, ids, blocks, synonyms;
    int64_t unlisted_uses, uncounted_types;
    const struct inst *section_last[SECTION_COUNT];
};

static bool fault(struct problem *problem, const struct inst *inst, const char *what)
{
    return problem_set(problem, "%s (id %u) %s", op_name(inst->op), inst->id, what);
}

static bool check_words(const struct module *module, const struct inst *inst,
                        struct problem *problem)
{
    const uint32_t *words = inst->words - inst->lead;
    if (words[0] != (inst_length(inst) << SpvWordCountShift | inst->op) ||
        inst->word_count < op_shape(inst->op)->required)
        return fault(problem, inst, "has the wrong opcode word or too few operands");
    if (op_has(inst->op, OP_HAS_TYPE) && (words[1] != inst->type->id || !inst->type->id))
        return fault(problem, inst, "has the wrong type word");
    if (op_has(inst->op, OP_HAS_RESULT) &&
        (inst->words[-1] != inst->id || inst->id >= module->bound))
        return fault(problem, inst, "has the wrong id");
    if (inst_is_removed(inst) || inst_is_removed(inst->type) || inst->copy)
        return fault(problem, inst, "is removed, has a removed type, or is half cloned");
    return true;
}

static bool check_use_list(const struct inst *inst, struct use *const *link, struct tally *tally,
                           struct problem *problem)
{
    for (const struct use *use = *link; use; link = &use->next, use = use->next) {
        if (use->value != inst || use->link != link || inst_is_removed(use->user) ||
            use < use->user->operands || use_index(use) >= use->user->operand_count)
            return fault(problem, inst, "has a stale use");
        tally->unlisted_uses--;
    }
    return true;
}

static bool check_uses(const struct inst *inst, struct tally *tally, struct problem *problem)
{
    foreach_operand (use, inst) {
        if (inst_is_removed(use->value))
            return fault(problem, inst, "uses a removed instruction");
        if (use->user != inst || *use->link != use || inst->words[use_index(use)] != use->value->id)
            return fault(problem, inst, "has an operand that disagrees with its use");
        tally->unlisted_uses += !(use->value->flags & INST_FOREIGN);
    }
    tally->uncounted_types += inst->type->id && !(inst->type->flags & INST_FOREIGN);
    tally->uncounted_types -= inst->typed_count;
    return check_use_list(inst, &inst->uses, tally, problem) &&
           check_use_list(inst, &inst->annotations, tally, problem);
}

static bool check_block(const struct block *block, struct problem *problem)
{
    bool is_signature = block == &block->function->signature;
    bool past_prologue = false;
    uint32_t size = 1;
    for (const struct inst *inst = block->label; inst != block->last; size++) {
        if (op_has(inst->op, OP_ENDS_BLOCK))
            return fault(problem, inst, "is in the middle of a block");
        inst = inst->next;
        if (inst->block != block)
            return fault(problem, inst, "names the wrong block");
        if (block->ordered && inst->order <= inst->prev->order)
            return fault(problem, inst, "has a stale order");
        if ((inst->op == SpvOpPhi || inst->op == SpvOpVariable) && past_prologue)
            return fault(problem, inst, "is not at the start of its block");
        if ((inst->op == SpvOpLoopMerge || inst->op == SpvOpSelectionMerge) &&
            inst->next != block->last)
            return fault(problem, inst, "is not next to its branch");
        past_prologue |= !inst_is_prologue(inst);
    }
    if (!is_signature && !op_has(block->last->op, OP_ENDS_BLOCK) && !block->function->frozen)
        return fault(problem, block->label, "has no terminator");
    return size == block->size || fault(problem, block->label, "has a stale size");
}

static void count(struct tally *tally, const struct inst *inst)
{
    tally->words += inst_length(inst);
    tally->insts++;
    tally->ids += inst->id != 0;
    tally->blocks += inst->op == SpvOpLabel;
    tally->synonyms += inst->synonyms != NULL;
    tally->section_last[inst->section] = inst;
}

static bool check_tally(const struct module *module, const struct tally *tally,
                        struct problem *problem)
{
    if (tally->unlisted_uses || tally->uncounted_types)
        return problem_set(problem, "the lists of uses disagree with the operands");
    for (uint32_t section = SECTION_CAPABILITIES; section < SECTION_FUNCTIONS; section++)
        if (tally->section_last[section] != module->section_last[section])
            return problem_set(problem, "the end of section %u is stale", section);
    if (tally->words != module->word_count || tally->insts != module->inst_count ||
        tally->ids != module->id_count || tally->blocks != module->block_count ||
        tally->synonyms != module->synonym_count)
        return problem_set(problem, "the module's counts are stale");
    return true;
}

bool check_lists(struct module *module, struct problem *problem)
{
    struct tally tally = {.words = HEADER_WORDS};
    foreach_inst_in_module (inst, module) {
        if (inst->next->prev != inst || tally.insts > module->inst_count)
            return fault(problem, inst, "breaks the list of instructions");
        if (!check_words(module, inst, problem) || !check_uses(inst, &tally, problem))
            return false;
        if ((inst->op == SpvOpLabel || inst->op == SpvOpFunction) &&
            (inst->block->label != inst || !check_block(inst->block, problem)))
            return inst->block->label == inst ? false : fault(problem, inst, "starts no block");
        count(&tally, inst);
    }
    return check_tally(module, &tally, problem);
}
