#include "mutator/ir/operations.h"

#include <spirv/unified1/GLSL.std.450.h>

#define ROW(op, traits, free_operands, swapped, negated)                                           \
    [SpvOp##op] = {traits, free_operands, SpvOp##swapped, SpvOp##negated}
#define TAKES(op, free_operands) ROW(op, 0, free_operands, Nop, Nop)
#define PURE(op) ROW(op, TRAIT_PURE, ALL_OPERANDS, Nop, Nop)
#define LANEWISE(op, swapped, negated)                                                             \
    ROW(op, TRAIT_PURE | TRAIT_LANEWISE, ALL_OPERANDS, swapped, negated)
#define BY_LANE(op) ROW(op, TRAIT_PURE | TRAIT_BY_LANE, ALL_OPERANDS, Nop, Nop)
#define FLOAT_BY_LANE(op, swapped)                                                                 \
    ROW(op, TRAIT_PURE | TRAIT_BY_LANE | TRAIT_CONTRACTIBLE, ALL_OPERANDS, swapped, Nop)
#define CONTRACTIBLE(op, swapped)                                                                  \
    ROW(op, TRAIT_PURE | TRAIT_CONTRACTIBLE, ALL_OPERANDS, swapped, Nop)

static const struct operation operations[] = {
    /* Conversions */
    BY_LANE(ConvertFToU),
    BY_LANE(ConvertFToS),
    BY_LANE(ConvertSToF),
    BY_LANE(ConvertUToF),
    BY_LANE(UConvert),
    BY_LANE(SConvert),
    BY_LANE(FConvert),
    BY_LANE(QuantizeToF16),
    PURE(Bitcast),

    /* Composites */
    PURE(VectorExtractDynamic),
    PURE(VectorInsertDynamic),
    PURE(VectorShuffle),
    PURE(CompositeConstruct),
    PURE(CompositeExtract),
    PURE(CompositeInsert),
    PURE(CopyObject),
    PURE(CopyLogical),
    PURE(Transpose),
    PURE(Undef),

    /* Integers */
    LANEWISE(SNegate, Nop, Nop),
    LANEWISE(IAdd, IAdd, Nop),
    LANEWISE(ISub, Nop, Nop),
    LANEWISE(IMul, IMul, Nop),
    LANEWISE(BitwiseOr, BitwiseOr, Nop),
    LANEWISE(BitwiseXor, BitwiseXor, Nop),
    LANEWISE(BitwiseAnd, BitwiseAnd, Nop),
    LANEWISE(Not, Nop, Nop),
    LANEWISE(BitReverse, Nop, Nop),
    LANEWISE(BitCount, Nop, Nop),
    BY_LANE(UDiv),
    BY_LANE(SDiv),
    BY_LANE(UMod),
    BY_LANE(SRem),
    BY_LANE(SMod),
    PURE(ISubBorrow),
    BY_LANE(ShiftRightLogical),
    BY_LANE(ShiftRightArithmetic),
    BY_LANE(ShiftLeftLogical),
    PURE(BitFieldInsert),
    PURE(BitFieldSExtract),
    PURE(BitFieldUExtract),
    ROW(IAddCarry, TRAIT_PURE, ALL_OPERANDS, IAddCarry, Nop),
    ROW(UMulExtended, TRAIT_PURE, ALL_OPERANDS, UMulExtended, Nop),
    ROW(SMulExtended, TRAIT_PURE, ALL_OPERANDS, SMulExtended, Nop),

    /* Floats */
    FLOAT_BY_LANE(FNegate, Nop),
    FLOAT_BY_LANE(FAdd, FAdd),
    FLOAT_BY_LANE(FSub, Nop),
    FLOAT_BY_LANE(FMul, FMul),
    FLOAT_BY_LANE(FDiv, Nop),
    FLOAT_BY_LANE(FRem, Nop),
    FLOAT_BY_LANE(FMod, Nop),
    CONTRACTIBLE(Dot, Dot),
    CONTRACTIBLE(VectorTimesScalar, Nop),
    CONTRACTIBLE(MatrixTimesScalar, Nop),
    CONTRACTIBLE(VectorTimesMatrix, Nop),
    CONTRACTIBLE(MatrixTimesVector, Nop),
    CONTRACTIBLE(MatrixTimesMatrix, Nop),
    CONTRACTIBLE(OuterProduct, Nop),
    BY_LANE(IsNan),
    BY_LANE(IsInf),

    /* Logic */
    PURE(Any),
    PURE(All),
    BY_LANE(Select),
    LANEWISE(LogicalEqual, LogicalEqual, LogicalNotEqual),
    LANEWISE(LogicalNotEqual, LogicalNotEqual, LogicalEqual),
    LANEWISE(LogicalOr, LogicalOr, Nop),
    LANEWISE(LogicalAnd, LogicalAnd, Nop),
    LANEWISE(LogicalNot, Nop, Nop),

    /* Comparisons */
    LANEWISE(IEqual, IEqual, INotEqual),
    LANEWISE(INotEqual, INotEqual, IEqual),
    LANEWISE(ULessThan, UGreaterThan, UGreaterThanEqual),
    LANEWISE(UGreaterThan, ULessThan, ULessThanEqual),
    LANEWISE(ULessThanEqual, UGreaterThanEqual, UGreaterThan),
    LANEWISE(UGreaterThanEqual, ULessThanEqual, ULessThan),
    LANEWISE(SLessThan, SGreaterThan, SGreaterThanEqual),
    LANEWISE(SGreaterThan, SLessThan, SLessThanEqual),
    LANEWISE(SLessThanEqual, SGreaterThanEqual, SGreaterThan),
    LANEWISE(SGreaterThanEqual, SLessThanEqual, SLessThan),
    LANEWISE(FOrdEqual, FOrdEqual, FUnordNotEqual),
    LANEWISE(FOrdNotEqual, FOrdNotEqual, FUnordEqual),
    LANEWISE(FOrdLessThan, FOrdGreaterThan, FUnordGreaterThanEqual),
    LANEWISE(FOrdGreaterThan, FOrdLessThan, FUnordLessThanEqual),
    LANEWISE(FOrdLessThanEqual, FOrdGreaterThanEqual, FUnordGreaterThan),
    LANEWISE(FOrdGreaterThanEqual, FOrdLessThanEqual, FUnordLessThan),
    LANEWISE(FUnordEqual, FUnordEqual, FOrdNotEqual),
    LANEWISE(FUnordNotEqual, FUnordNotEqual, FOrdEqual),
    LANEWISE(FUnordLessThan, FUnordGreaterThan, FOrdGreaterThanEqual),
    LANEWISE(FUnordGreaterThan, FUnordLessThan, FOrdLessThanEqual),
    LANEWISE(FUnordLessThanEqual, FUnordGreaterThanEqual, FOrdGreaterThan),
    LANEWISE(FUnordGreaterThanEqual, FUnordLessThanEqual, FOrdLessThan),

    /* Memory and control flow */
    ROW(AccessChain, TRAIT_PURE, ALL_OPERANDS, Nop, Nop),
    ROW(InBoundsAccessChain, TRAIT_PURE, ALL_OPERANDS, Nop, Nop),
    TAKES(Phi, ALL_OPERANDS),
    TAKES(FunctionCall, ALL_OPERANDS),
    TAKES(ReturnValue, ALL_OPERANDS),
    TAKES(Store, 1 << 1),
    TAKES(BranchConditional, 1 << 0),
    TAKES(Switch, 1 << 0),

    /* Atomics: the value, never the scope or the semantics */
    TAKES(AtomicStore, 1 << 3),
    TAKES(AtomicExchange, 1 << 3),
    TAKES(AtomicIAdd, 1 << 3),
    TAKES(AtomicISub, 1 << 3),
    TAKES(AtomicSMin, 1 << 3),
    TAKES(AtomicUMin, 1 << 3),
    TAKES(AtomicSMax, 1 << 3),
    TAKES(AtomicUMax, 1 << 3),
    TAKES(AtomicAnd, 1 << 3),
    TAKES(AtomicOr, 1 << 3),
    TAKES(AtomicXor, 1 << 3),
    TAKES(AtomicCompareExchange, 1 << 4 | 1 << 5),

    /* Images: the coordinate, and the reference or texel */
    TAKES(ImageSampleImplicitLod, 1 << 1),
    TAKES(ImageSampleExplicitLod, 1 << 1),
    TAKES(ImageSampleProjImplicitLod, 1 << 1),
    TAKES(ImageSampleProjExplicitLod, 1 << 1),
    TAKES(ImageFetch, 1 << 1),
    TAKES(ImageGather, 1 << 1),
    TAKES(ImageRead, 1 << 1),
    TAKES(ImageTexelPointer, 1 << 1),
    TAKES(ImageSampleDrefImplicitLod, 1 << 1 | 1 << 2),
    TAKES(ImageSampleDrefExplicitLod, 1 << 1 | 1 << 2),
    TAKES(ImageDrefGather, 1 << 1 | 1 << 2),
    TAKES(ImageWrite, 1 << 1 | 1 << 2),
    TAKES(DPdx, 1 << 0),
    TAKES(DPdy, 1 << 0),
    TAKES(Fwidth, 1 << 0),
};

static const struct operation no_rules;
static const struct operation glsl_function = {TRAIT_PURE, ALL_OPERANDS, SpvOpNop, SpvOpNop};
static const struct operation glsl_by_lane = {TRAIT_PURE | TRAIT_BY_LANE, ALL_OPERANDS, SpvOpNop,
                                              SpvOpNop};

static bool glsl_works_by_lane(uint32_t number)
{
    return (number >= GLSLstd450Round && number <= GLSLstd450InverseSqrt) ||
           (number >= GLSLstd450FMin && number <= GLSLstd450Fma) || number == GLSLstd450Ldexp ||
           (number >= GLSLstd450FindILsb && number <= GLSLstd450FindUMsb) ||
           (number >= GLSLstd450NMin && number <= GLSLstd450NClamp);
}

static bool glsl_takes_pointer(uint32_t number)
{
    return number == GLSLstd450Modf || number == GLSLstd450Frexp ||
           (number >= GLSLstd450InterpolateAtCentroid && number <= GLSLstd450InterpolateAtOffset);
}

const struct operation *operation_of(const struct inst *inst)
{
    if (!inst_is_glsl(inst))
        return inst->op < COUNT_OF(operations) ? &operations[inst->op] : &no_rules;
    if (glsl_works_by_lane(inst->words[1]))
        return &glsl_by_lane;
    return glsl_takes_pointer(inst->words[1]) ? &no_rules : &glsl_function;
}
