/* Gives an instruction an operand or result of a type, or a number of them, that it cannot have. */
#include "mutator/steps/breaks/rule.h"

enum {
    ANY = 0 /* as a count: all the operands from the first */
};

static bool mistype_one_of(struct step_context *cx, struct inst *site, uint32_t first,
                           uint32_t count)
{
    return first < site->operand_count &&
           rule_mistype_operand(
               cx, site, first + pick_below(cx, count ? count : site->operand_count - first));
}

/* A rule that one of `count` operands from `first` breaks by being of another kind. */
#define OPERAND_RULE(name, first, count, text, ...)                                                \
    static bool name(struct step_context *cx, struct inst *site)                                   \
    {                                                                                              \
        return mistype_one_of(cx, site, first, count);                                             \
    }                                                                                              \
    RULE(name, SCOPE_BODY, text, __VA_ARGS__)

#define INTEGER_OPS                                                                                \
    SpvOpIAdd, SpvOpISub, SpvOpIMul, SpvOpSDiv, SpvOpSMod, SpvOpSRem, SpvOpSNegate, SpvOpNot,      \
        SpvOpBitwiseAnd, SpvOpBitwiseOr, SpvOpBitwiseXor, SpvOpShiftLeftLogical,                   \
        SpvOpShiftRightLogical, SpvOpShiftRightArithmetic
#define FLOAT_OPS SpvOpFAdd, SpvOpFSub, SpvOpFMul, SpvOpFDiv, SpvOpFMod, SpvOpFRem, SpvOpFNegate
#define COMPARISON_OPS                                                                             \
    SpvOpIEqual, SpvOpINotEqual, SpvOpULessThan, SpvOpSLessThan, SpvOpUGreaterThan,                \
        SpvOpSGreaterThan, SpvOpULessThanEqual, SpvOpSLessThanEqual, SpvOpUGreaterThanEqual,       \
        SpvOpSGreaterThanEqual, SpvOpFOrdEqual, SpvOpFOrdLessThan, SpvOpFOrdGreaterThan,           \
        SpvOpFOrdLessThanEqual, SpvOpFOrdGreaterThanEqual, SpvOpFUnordNotEqual

OPERAND_RULE(integer_operand, 0, ANY, "Gives integer arithmetic no integer (OpIAdd and others).",
             INTEGER_OPS);
OPERAND_RULE(float_operand, 0, ANY, "Gives float arithmetic no float (OpFAdd and others).",
             FLOAT_OPS);
OPERAND_RULE(logical_operand, 0, ANY, "Gives logic no boolean (OpLogicalAnd and others).",
             SpvOpLogicalAnd, SpvOpLogicalOr, SpvOpLogicalNot, SpvOpLogicalEqual,
             SpvOpLogicalNotEqual, SpvOpAny, SpvOpAll);
OPERAND_RULE(comparison_operand, 0, ANY, "Compares the wrong kind of value (OpIEqual and others).",
             COMPARISON_OPS);
OPERAND_RULE(conversion_operand, 0, 1, "Converts from the wrong kind (OpConvertFToS and others).",
             SpvOpConvertFToS, SpvOpConvertFToU, SpvOpConvertSToF, SpvOpConvertUToF, SpvOpUConvert,
             SpvOpSConvert, SpvOpFConvert);
OPERAND_RULE(select_operand, 0, ANY, "Gives a selection an operand of another kind (OpSelect).",
             SpvOpSelect);
OPERAND_RULE(branch_condition, 0, 1, "Branches on what is no boolean (OpBranchConditional).",
             SpvOpBranchConditional);
OPERAND_RULE(stored_type, 1, 1, "Stores another type than the pointer's (OpStore).", SpvOpStore);
OPERAND_RULE(index_type, 1, ANY, "Indexes with what is no integer (OpAccessChain).",
             SpvOpAccessChain, SpvOpInBoundsAccessChain);
OPERAND_RULE(inserted_type, 0, 1, "Inserts another type than the member's (OpCompositeInsert).",
             SpvOpCompositeInsert);
OPERAND_RULE(constructed_type, 0, ANY, "Constructs from another type (OpCompositeConstruct).",
             SpvOpCompositeConstruct);
OPERAND_RULE(argument_type, 1, ANY, "Passes another type than the parameter's (OpFunctionCall).",
             SpvOpFunctionCall);
OPERAND_RULE(returned_type, 0, 1, "Returns another type than the function's (OpReturnValue).",
             SpvOpReturnValue);
OPERAND_RULE(atomic_operand, 3, 1, "Gives an atomic a value of another type (OpAtomicIAdd).",
             SpvOpAtomicIAdd, SpvOpAtomicISub, SpvOpAtomicAnd, SpvOpAtomicOr, SpvOpAtomicXor,
             SpvOpAtomicUMin, SpvOpAtomicUMax, SpvOpAtomicSMin, SpvOpAtomicSMax,
             SpvOpAtomicExchange);

static bool extended_operand(struct step_context *cx, struct inst *site)
{
    return inst_is_glsl(site) && mistype_one_of(cx, site, 2, ANY);
}
RULE(extended_operand, SCOPE_BODY, "Gives a function the wrong kind of value (GLSL.std.450).",
     SpvOpExtInst);

static bool phi_type(struct step_context *cx, struct inst *site)
{
    return site->word_count &&
           rule_mistype_operand(cx, site, 2 * pick_below(cx, site->word_count / 2U));
}
RULE(phi_type, SCOPE_BODY, "Gives a phi a value of another type (OpPhi).", SpvOpPhi);

static bool operand_size(struct step_context *cx, struct inst *site)
{
    struct use *use = pick_operand(cx, site, NULL);
    if (!use || !type_is_scalar(type_scalar(use->value->type)))
        return false;
    struct inst *type = use->value->type;
    uint32_t lanes = 1 + (type_lanes(type) + pick_below(cx, 3)) % 4;
    use_replace(use, pick_constant(cx, type_vector(cx->module, type_scalar(type), lanes)));
    return true;
}
RULE(operand_size, SCOPE_BODY, "Gives an operand another number of components (OpIAdd and others).",
     INTEGER_OPS, FLOAT_OPS, COMPARISON_OPS);

static bool result_type(struct step_context *cx, struct inst *site)
{
    if (!type_is_plain(site->type))
        return false;
    struct inst *type = rule_other_type(cx, site->type);
    return rule_build_twin(site, type, args_of(cx->module, site, 0));
}
RULE(result_type, SCOPE_BODY, "Gives a result a type that its operands rule out (each opcode).",
     INTEGER_OPS, FLOAT_OPS, COMPARISON_OPS, SpvOpLoad, SpvOpCompositeExtract, SpvOpCopyObject,
     SpvOpVectorShuffle, SpvOpDot);

static bool bitcast_size(struct step_context *cx, struct inst *site)
{
    struct inst *type = site->type;
    if (!type_is_made_of(type, SpvOpTypeInt) && !type_is_made_of(type, SpvOpTypeFloat))
        return false;
    uint32_t lanes = 1 + pick_below(cx, 4);
    if (32 * lanes == type_width(type) * type_lanes(type))
        return false;
    struct builder b = builder_after(site);
    struct inst *scalar =
        rule_scalar_type(cx->module, one_in(cx, 2) ? SpvOpTypeInt : SpvOpTypeFloat);
    return build(&b, SpvOpBitcast, type_vector(cx->module, scalar, lanes), ID(site));
}
RULE_AT(bitcast_size, SCOPE_BODY, "Casts to another number of bits (OpBitcast).", site_is_pure);

static bool argument_count(struct step_context *cx, struct inst *site)
{
    struct args args = args_of(cx->module, site, 1);
    if (args.count > 1 && one_in(cx, 2))
        args.count--;
    else
        args_add(&args, ID(pick_constant(cx, pick_scalar_type(cx))));
    inst_rewrite(cx->module, site, site->op, args);
    return true;
}
RULE(argument_count, SCOPE_BODY, "Passes an argument too few or too many (OpFunctionCall).",
     SpvOpFunctionCall);

static bool missing_return_value(struct step_context *cx, struct inst *site)
{
    if (!type_is_plain(function_definition(site->block->function)->type))
        return false;
    inst_rewrite(cx->module, site, SpvOpReturn, NO_ARGS);
    return true;
}
RULE(missing_return_value, SCOPE_BODY, "Returns nothing where a value is due (OpReturn).",
     SpvOpReturnValue);

static bool member_index(struct step_context *cx, struct inst *site)
{
    struct inst *type = type_pointee(operand(site, 0)->type);
    if (!type || type->op != SpvOpTypeStruct || site->word_count < 2)
        return false;
    uint32_t index = one_in(cx, 4) ? UINT32_MAX : type->word_count + pick_below(cx, 2);
    use_replace(&site->operands[1], constant_uint32(cx->module, index));
    return true;
}
RULE(member_index, SCOPE_BODY, "Points to a member past a struct's last (OpAccessChain).",
     SpvOpAccessChain, SpvOpInBoundsAccessChain);

static bool index_count(struct step_context *cx, struct inst *site)
{
    bool is_chain = inst_is_access_chain(site);
    struct inst *type = is_chain ? type_pointee(site->type) : site->type;
    if (!type || !type_is_scalar(type))
        return false;
    struct args args = args_of(cx->module, site, 1);
    args_add(&args, is_chain ? ID(constant_uint32(cx->module, 0)) : LITERAL(0));
    inst_rewrite(cx->module, site, site->op, args);
    return true;
}
RULE(index_count, SCOPE_BODY, "Indexes into a scalar (OpAccessChain, OpCompositeExtract).",
     SpvOpAccessChain, SpvOpInBoundsAccessChain, SpvOpCompositeExtract);

static bool shuffle_component(struct step_context *cx, struct inst *site)
{
    struct inst *first = operand(site, 0)->type;
    struct inst *second = operand(site, 1)->type;
    if (!type_is_vector(first) || !type_is_vector(second) || site->word_count < 3)
        return false;
    uint32_t index = 2 + pick_below(cx, site->word_count - 2U);
    site->words[index] = type_lanes(first) + type_lanes(second) + pick_below(cx, 3);
    return true;
}
RULE(shuffle_component, SCOPE_BODY, "Picks a component that neither vector has (OpVectorShuffle).",
     SpvOpVectorShuffle);

static bool read_only_store(struct step_context *cx, struct inst *site)
{
    struct inst *pointer = operand(site, 0);
    if (!type_pointee(pointer->type) || !type_is_plain(site->type) ||
        (pointer->type->words[0] != SpvStorageClassInput &&
         pointer->type->words[0] != SpvStorageClassPushConstant))
        return false;
    struct builder b = builder_after(site);
    build_store(&b, pointer, site);
    return true;
}
RULE(read_only_store, SCOPE_BODY, "Stores to an input or a push constant (3.7).", SpvOpLoad);
