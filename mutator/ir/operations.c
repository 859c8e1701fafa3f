#include "mutator/ir/operations.h"

#include <spirv/unified1/GLSL.std.450.h>

#define ROW(op, traits, free_operands, swapped, negated)                                           \
    [SpvOp##op] = {traits, free_operands, SpvOp##swapped, SpvOp##negated}
#define TAKES(op, free_operands) ROW(op, 0, free_operands, Nop, Nop)
#define PURE(op) ROW(op, TRAIT_PURE, ALL_OPERANDS, Nop, Nop)
#define LANEWISE(op, swapped, negated)                                                             \
    ROW(op, TRAIT_PURE | TRAIT_LANEWISE, ALL_OPERANDS, swapped, negated)
#define CONTRACTIBLE(op, swapped)                                                                  \
    ROW(op, TRAIT_PURE | TRAIT_CONTRACTIBLE, ALL_OPERANDS, swapped, Nop)

static const struct operation operations[] = {
    /* Conversions */
    PURE(ConvertFToU),
    PURE(ConvertFToS),
    PURE(ConvertSToF),
    PURE(ConvertUToF),
    PURE(UConvert),
    PURE(SConvert),
    PURE(FConvert),
    PURE(QuantizeToF16),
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
    PURE(UDiv),
    PURE(SDiv),
    PURE(UMod),
    PURE(SRem),
    PURE(SMod),
    PURE(ISubBorrow),
    PURE(ShiftRightLogical),
    PURE(ShiftRightArithmetic),
    PURE(ShiftLeftLogical),
    PURE(BitFieldInsert),
    PURE(BitFieldSExtract),
    PURE(BitFieldUExtract),
    ROW(IAddCarry, TRAIT_PURE, ALL_OPERANDS, IAddCarry, Nop),
    ROW(UMulExtended, TRAIT_PURE, ALL_OPERANDS, UMulExtended, Nop),
    ROW(SMulExtended, TRAIT_PURE, ALL_OPERANDS, SMulExtended, Nop),

    /* Floats */
    CONTRACTIBLE(FNegate, Nop),
    CONTRACTIBLE(FAdd, FAdd),
    CONTRACTIBLE(FSub, Nop),
    CONTRACTIBLE(FMul, FMul),
    CONTRACTIBLE(FDiv, Nop),
    CONTRACTIBLE(FRem, Nop),
    CONTRACTIBLE(FMod, Nop),
    CONTRACTIBLE(Dot, Dot),
    CONTRACTIBLE(VectorTimesScalar, Nop),
    CONTRACTIBLE(MatrixTimesScalar, Nop),
    CONTRACTIBLE(VectorTimesMatrix, Nop),
    CONTRACTIBLE(MatrixTimesVector, Nop),
    CONTRACTIBLE(MatrixTimesMatrix, Nop),
    CONTRACTIBLE(OuterProduct, Nop),
    PURE(IsNan),
    PURE(IsInf),

    /* Logic */
    PURE(Any),
    PURE(All),
    PURE(Select),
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

static bool glsl_takes_pointer(uint32_t number)
{
    return number == GLSLstd450Modf || number == GLSLstd450Frexp ||
           (number >= GLSLstd450InterpolateAtCentroid && number <= GLSLstd450InterpolateAtOffset);
}

const struct operation *operation_of(const struct inst *inst)
{
    if (inst_is_glsl(inst))
        return glsl_takes_pointer(inst->words[1]) ? &no_rules : &glsl_function;
    return inst->op < COUNT_OF(operations) ? &operations[inst->op] : &no_rules;
}
