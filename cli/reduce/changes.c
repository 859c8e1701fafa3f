#include "cli/reduce/changes.h"

#include "cli/reduce/parsed.h"
#include "mutator/ir/decorations.h"

#include <ctype.h>
#include <spirv/unified1/GLSL.std.450.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_NAMES = 64,
    MOST_DEPTH = 6,
};

/* Only the most telling rank that has changed is named. */
enum rank {
    RANK_PLUMBING,
    RANK_CAST,
    RANK_EXTRACT,
    RANK_COMPOSITE,
    RANK_OPERATION,
};

static const struct {
    uint32_t first, last;
    enum rank rank;
} ranks[] = {
    {SpvOpBitcast, SpvOpBitcast, RANK_CAST},
    {SpvOpCopyObject, SpvOpCopyObject, RANK_PLUMBING},
    {SpvOpCompositeExtract, SpvOpCompositeExtract, RANK_EXTRACT},
    {SpvOpPhi, SpvOpPhi, RANK_EXTRACT},
    {SpvOpVectorShuffle, SpvOpCompositeInsert, RANK_COMPOSITE},
    {SpvOpVectorExtractDynamic, SpvOpFwidthCoarse, RANK_OPERATION},
    {SpvOpAtomicLoad, SpvOpAtomicXor, RANK_OPERATION},
    {SpvOpExtInst, SpvOpExtInst, RANK_OPERATION},
    {SpvOpGroupNonUniformElect, SpvOpGroupNonUniformQuadSwap, RANK_OPERATION},
    {SpvOpSDot, SpvOpSUDotAccSat, RANK_OPERATION},
};

struct names {
    char at[MOST_NAMES][48];
    uint32_t count;
    enum rank rank;
};

static enum rank rank_of(uint32_t op)
{
    for (size_t i = 0; i < COUNT_OF(ranks); i++)
        if (op >= ranks[i].first && op <= ranks[i].last)
            return ranks[i].rank;
    return RANK_PLUMBING;
}

static void add_name(struct names *names, const char *name, enum rank rank)
{
    if (rank > names->rank)
        *names = (struct names){.rank = rank};
    for (uint32_t i = 0; i < names->count; i++)
        if (!strcmp(names->at[i], name))
            return;
    if (rank && rank == names->rank && names->count < MOST_NAMES)
        snprintf(names->at[names->count++], sizeof *names->at, "%s", name);
}

/* Without the letters for its type and signedness. */
static const char *plain_name(uint32_t op)
{
    const char *name = op_name(op) + strlen("Op");
    return name + (strchr("FISU", name[0]) && isupper((unsigned char)name[1]));
}

static void add_operation(struct names *names, const struct inst *inst)
{
    uint32_t op = inst->op == SpvOpSpecConstantOp ? inst->words[0] : inst->op;
    char extended[32] = "Min or Max";
    if (op == SpvOpExtInst &&
        (inst->words[1] < GLSLstd450FMin || inst->words[1] > GLSLstd450SClamp))
        snprintf(extended, sizeof extended, "ExtInst %u", inst->words[1]);
    if (rank_of(op))
        add_name(names, inst->op == SpvOpExtInst ? extended : plain_name(op), rank_of(op));
}

static struct inst *counterpart(const struct parsed *after, const struct inst *inst)
{
    struct inst *other = *id_table_slot(&after->ids, inst->id);
    return other && other->op == inst->op ? other : NULL;
}

/* Some passes leave an instruction in place, and only take its uses away. */
static struct inst *survivor(const struct parsed *after, const struct inst *inst)
{
    struct inst *other = counterpart(after, inst);
    return other && (other->uses || !inst->uses) ? other : NULL;
}

/* That an operand has been replaced is that operand's change, and not its user's. */
static bool has_changed(const struct parsed *after, const struct inst *inst)
{
    const struct inst *other = survivor(after, inst);
    if (!other || other->word_count != inst->word_count || other->type->id != inst->type->id)
        return true;
    for (uint32_t i = 0; i < inst->word_count; i++) {
        const struct inst *value = i < inst->operand_count ? operand(inst, i) : NULL;
        if (inst->words[i] != other->words[i] && (!value || survivor(after, value)))
            return true;
    }
    return false;
}

/* Whether the tool seems to have made a constant of it. */
static bool is_folded(const struct parsed *after, const struct inst *inst, uint32_t depth)
{
    if (!inst->block)
        return inst->op != SpvOpVariable;
    const struct inst *rewritten = *id_table_slot(&after->ids, inst->id);
    if (!depth || survivor(after, inst) || (rewritten && rewritten->uses) || !rank_of(inst->op))
        return false;
    foreach_operand (use, inst)
        if (inst->op != SpvOpPhi && !is_folded(after, use->value, depth - 1))
            return false;
    return true;
}

/* What is folded because an operand was only passes the fault on. */
static bool is_consequence(const struct parsed *after, const struct inst *inst)
{
    bool has_computed_operand = false;
    foreach_operand (use, inst)
        has_computed_operand |= use->value->block && inst->op != SpvOpPhi;
    return has_computed_operand && is_folded(after, inst, MOST_DEPTH);
}

static uint32_t count_loops(struct module *module)
{
    uint32_t count = 0;
    foreach_inst_in_module (inst, module)
        count += inst->op == SpvOpLoopMerge;
    return count;
}

static bool moves_code(struct module *before, const struct parsed *parsed, struct module *after)
{
    foreach_inst_in_module (inst, before) {
        const struct inst *other = inst->id && inst->block ? counterpart(parsed, inst) : NULL;
        if (other && other->block && other->block->label->id != inst->block->label->id)
            return true;
    }
    return before->block_count != after->block_count || count_loops(before) != count_loops(after);
}

/* Where code is moved, what it computes is chance, and what stands in the way is not. */
static void add_obstacles(struct names *names, struct module *module)
{
    static const struct {
        uint32_t first, last;
        const char *name;
    } obstacles[] = {
        {SpvOpFunctionCall, SpvOpFunctionCall, "a call"},
        {SpvOpSwitch, SpvOpSwitch, "a switch"},
        {SpvOpKill, SpvOpKill, "a discard"},
        {SpvOpControlBarrier, SpvOpMemoryBarrier, "a barrier"},
        {SpvOpAtomicLoad, SpvOpAtomicXor, "an atomic"},
        {SpvOpGroupNonUniformElect, SpvOpGroupNonUniformQuadSwap, "a subgroup operation"},
        {SpvOpSpecConstantTrue, SpvOpSpecConstantOp, "a specialization constant"},
    };
    add_name(names, MOVED_CODE, RANK_OPERATION);
    foreach_inst_in_module (inst, module)
        for (size_t i = 0; i < COUNT_OF(obstacles); i++)
            if (inst->op >= obstacles[i].first && inst->op <= obstacles[i].last)
                add_name(names, obstacles[i].name, RANK_OPERATION);
}

/* A reduced module has these only if the fault needs them. */
static void add_precision(struct names *names, struct module *module)
{
    foreach_inst_in_module (inst, module) {
        if (annotation_of_kind(inst, SpvDecorationNoContraction))
            add_name(names, "NoContraction", RANK_OPERATION);
        if (annotation_of_kind(inst, SpvDecorationRelaxedPrecision))
            add_name(names, "RelaxedPrecision", RANK_OPERATION);
    }
}

static struct message join(struct names *names)
{
    qsort(names->at, names->count, sizeof *names->at, (int (*)(const void *, const void *))strcmp);
    struct message text = {""};
    for (uint32_t i = 0; i < names->count; i++) {
        size_t length = strlen(text.text);
        snprintf(text.text + length, sizeof text.text - length, "%s%s", i ? ", " : "",
                 names->at[i]);
    }
    return text;
}

struct message describe_last_operations(struct words words)
{
    struct parsed parsed = {0};
    struct module *module = parsed_load(&parsed, words);
    struct names names = {.count = 0};
    if (module)
        foreach_inst_in_module (inst, module)
            if (inst->id && !inst->uses)
                add_operation(&names, inst);
    parsed_free(&parsed);
    return names.count ? join(&names) : describe_changes(words, words, false);
}

struct message describe_changes(struct words before, struct words after, bool keeps_ids)
{
    struct parsed parsed[2] = {0};
    struct module *input = parsed_load(&parsed[0], before);
    struct module *output = keeps_ids ? parsed_load(&parsed[1], after) : NULL;
    struct names names = {.count = 0};
    if (input && output && moves_code(input, &parsed[1], output)) {
        add_obstacles(&names, input);
    } else if (input) {
        foreach_inst_in_module (inst, input)
            if (inst->id &&
                (!output || (has_changed(&parsed[1], inst) && !is_consequence(&parsed[1], inst))))
                add_operation(&names, inst);
    }
    if (!names.count)
        add_name(&names, ONLY_PLUMBING, RANK_OPERATION);
    if (input)
        add_precision(&names, input);
    parsed_free(&parsed[0]);
    parsed_free(&parsed[1]);
    return join(&names);
}
