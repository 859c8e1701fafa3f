#include "harnesses/oracles/suspects.h"

#include "harnesses/interpreter/program.h"

enum {
    MOST_FEEDERS = 512
};

/* From the most suspect down. The first row that holds an opcode counts. */
static const struct family {
    const char *name;
    uint32_t first, last;
} families[] = {
    {"subgroup operations", SpvOpGroupNonUniformElect, SpvOpGroupNonUniformQuadSwap},
    {"image operations", SpvOpSampledImage, SpvOpImageQuerySamples},
    {"derivatives", SpvOpDPdx, SpvOpFwidthCoarse},
    {"atomics", SpvOpAtomicLoad, SpvOpAtomicXor},
    {"dot products", SpvOpSDot, SpvOpSUDotAccSat},
    {"packing", GLSL(PackSnorm4x8), GLSL(UnpackDouble2x32)},
    {"extended arithmetic", SpvOpIAddCarry, SpvOpSMulExtended},
    {"bit fields and counts", SpvOpBitFieldInsert, SpvOpBitCount},
    {"bit fields and counts", GLSL(FindILsb), GLSL(FindUMsb)},
    {"matrix operations", SpvOpMatrixTimesScalar, SpvOpOuterProduct},
    {"transcendental functions", GLSL(Radians), GLSL(InverseSqrt)},
    {"division", SpvOpUDiv, SpvOpFMod},
    {"built-in functions", GLSL(Round), GLSL(NClamp)},
    {"conversions", SpvOpConvertFToU, SpvOpQuantizeToF16},
    {"shifts", SpvOpShiftRightLogical, SpvOpShiftLeftLogical},
    {"dynamic lanes", SpvOpVectorExtractDynamic, SpvOpVectorInsertDynamic},
    {"selection", SpvOpSelect, SpvOpSelect},
    {"phis", SpvOpPhi, SpvOpPhi},
    {"bitwise operations", SpvOpBitwiseOr, SpvOpNot},
    {"arithmetic", SpvOpSNegate, SpvOpDot},
};

struct slice {
    const struct inst *feeders[MOST_FEEDERS];
    uint32_t count;
};

static void add(struct slice *slice, const struct inst *inst)
{
    bool is_new = inst && (inst->block || inst->op == SpvOpVariable || inst->op == SpvOpFunction);
    for (uint32_t i = 0; is_new && i < slice->count; i++)
        is_new = slice->feeders[i] != inst;
    if (is_new && slice->count < MOST_FEEDERS)
        slice->feeders[slice->count++] = inst;
}

static bool is_access_chain(const struct inst *inst)
{
    return inst->op == SpvOpAccessChain || inst->op == SpvOpInBoundsAccessChain;
}

/* A buffer's other words have nothing to do with this one, so only other memory is followed. */
static bool is_followed(const struct inst *pointer)
{
    return (pointer->op == SpvOpVariable || is_access_chain(pointer)) &&
           (is_own_storage(pointer->type->words[0]) ||
            pointer->type->words[0] == SpvStorageClassWorkgroup);
}

static void add_feeders(struct slice *slice, const struct inst *inst)
{
    for (uint32_t i = 0; inst->op != SpvOpFunction && i < inst->operand_count; i++)
        add(slice, operand(inst, i));
    for (const struct use *use = is_followed(inst) ? inst->uses : NULL; use; use = use->next)
        if (!use_index(use) && (use->user->op == SpvOpStore || is_access_chain(use->user)))
            add(slice, use->user);
    for (const struct inst *at = inst; inst->op == SpvOpFunction && at->op != SpvOpFunctionEnd;
         at = at->next)
        if (at->op == SpvOpReturnValue)
            add(slice, at);
}

static bool is_output(const struct inst *inst)
{
    return inst && inst->op == SpvOpVariable && inst->words[0] == SpvStorageClassOutput;
}

/* A stage's outputs are all written as it returns. */
static void add_writer(struct slice *slice, const struct program *program, uint32_t writer)
{
    bool is_return = (program->words[writer] & SpvOpCodeMask) == SpvOpReturn;
    for (uint32_t i = 0; i < program->code.count; i++) {
        const struct instruction *ins = &program->code.at[i];
        if (ins->cause == writer)
            add(slice, ins->result.source);
        for (uint32_t k = 0; k < ins->count; k++)
            if (ins->cause == writer || (is_return && is_output(ins->operands[k]->source)))
                add(slice, ins->operands[k]->source);
    }
}

static size_t rank_of(const struct inst *inst)
{
    bool is_glsl = inst->op == SpvOpExtInst && inst_string_starts(operand(inst, 0), "GLSL.std.450");
    uint32_t op = is_glsl ? CORE_OPS + inst->words[1] : inst->op;
    size_t rank = 0;
    while (rank < COUNT_OF(families) && (op < families[rank].first || op > families[rank].last))
        rank++;
    return rank;
}

static uint32_t width_of(const struct inst *type)
{
    while (type->op == SpvOpTypeVector || type->op == SpvOpTypeMatrix)
        type = operand(type, 0);
    return type->op == SpvOpTypeInt || type->op == SpvOpTypeFloat ? type->words[0] : 32;
}

struct problem suspect_behind(const struct program *program, uint32_t writer)
{
    struct slice slice = {.count = 0};
    if (writer)
        add_writer(&slice, program, writer);
    size_t best = COUNT_OF(families);
    uint32_t width = 32;
    for (uint32_t i = 0; i < slice.count; i++) {
        size_t rank = rank_of(slice.feeders[i]);
        if (rank < best)
            width = width_of(slice.feeders[i]->type);
        best = rank < best ? rank : best;
        add_feeders(&slice, slice.feeders[i]);
    }
    struct problem text = {""};
    if (best < COUNT_OF(families))
        problem_set(&text, ", after %s%s",
                    width > 32   ? "64-bit "
                    : width < 32 ? "narrow "
                                 : "",
                    families[best].name);
    return text;
}

struct problem suspect_in_module(struct words module, uint32_t writer)
{
    if (!writer)
        return (struct problem){""};
    struct arena arena = {0};
    struct program program;
    program_load(&program, &arena, module.at, module.count, &(struct program_options){0});
    struct problem text = suspect_behind(&program, writer);
    arena_release(&arena);
    return text;
}
