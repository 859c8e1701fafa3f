#include "mutator/steps/loops/accesses.h"

#include "mutator/ir/builder.h"
#include "mutator/ir/decorations.h"
#include "mutator/ir/types.h"

enum {
    MOST_CHAINS = 8,
    MOST_CODE = 96
};

static bool find_place(struct inst *pointer, struct inst **place)
{
    if (!type_pointee(pointer->type))
        return false;
    bool is_private = type_is_private_pointer(pointer->type);
    for (uint32_t i = 0; i < MOST_CHAINS && inst_is_access_chain(pointer); i++)
        pointer = operand(pointer, 0);
    *place = is_private ? pointer : NULL;
    return pointer->op == SpvOpVariable && !annotation_of_kind(pointer, SpvDecorationVolatile);
}

bool access_of(const struct inst *inst, struct access *access)
{
    *access = (struct access){.reads = inst->op == SpvOpLoad, .writes = inst->op == SpvOpStore};
    switch (inst->op) {
    case SpvOpLoad:
    case SpvOpStore: /* memory operands may order it */
        return inst->word_count == 1 + access->writes &&
               find_place(operand(inst, 0), &access->place);
    case SpvOpLabel:
    case SpvOpPhi:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpLoopMerge:
    case SpvOpBranch:
    case SpvOpBranchConditional:
        return true;
    default:
        return inst_is_line(inst) || inst_has_trait(inst, TRAIT_PURE);
    }
}

struct access known_access(const struct inst *inst)
{
    struct access access;
    access_of(inst, &access);
    return access;
}

bool accesses_conflict(inst_list first, inst_list second)
{
    for (uint32_t i = 0; i < first.count; i++) {
        struct access a = known_access(first.at[i]);
        for (uint32_t j = 0; (a.reads || a.writes) && j < second.count; j++) {
            struct access b = known_access(second.at[j]);
            if (a.place == b.place && (b.writes || (b.reads && a.writes)))
                return true;
        }
    }
    return false;
}

bool list_block_code(const struct block *block, inst_list *code)
{
    const struct inst *end = builder_before(block->last).after->next;
    for (struct inst *inst = block->label->next; inst != end; inst = inst->next) {
        struct access access;
        if (code->count == MOST_CODE || inst->flags & INST_PINNED || !access_of(inst, &access) ||
            (inst->op == SpvOpPhi && !block_is_loop_header(block)))
            return false;
        list_push(block_module(block)->scratch, code, inst);
    }
    return true;
}

bool straight_loop_find(struct block *header, struct straight_loop *straight)
{
    *straight = (struct straight_loop){0};
    const struct loop *loop = &straight->loop;
    if (!loop_find(header, &straight->loop) || !loop->test || !loop->preheader)
        return false;
    const struct block *block = header;
    for (uint32_t i = 0; i < loop->blocks.count; i++) {
        if (!block || (i && block == header) || !list_block_code(block, &straight->code))
            return false;
        if (block == loop->test)
            straight->before_test = straight->code.count;
        block = loop_next_block(loop, block);
    }
    return block == header;
}

uint32_t code_index(inst_list code, const struct inst *inst)
{
    uint32_t index = 0;
    while (index < code.count && code.at[index] != inst)
        index++;
    return index;
}
