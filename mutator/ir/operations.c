#include "mutator/ir/operations.h"

/* clang-format off */
#define TRAITS(traits, swapped, negated) traits, ALL_OPERANDS, SpvOp##swapped, SpvOp##negated
#define PURE TRAITS(TRAIT_PURE, Nop, Nop)
#define COMMUTES(op) TRAITS(TRAIT_PURE, op, Nop)
#define LANEWISE(swapped, negated) TRAITS(TRAIT_PURE | TRAIT_LANEWISE, swapped, negated)
#define BY_LANE TRAITS(TRAIT_PURE | TRAIT_BY_LANE, Nop, Nop)
#define FLOAT_BY_LANE(swapped) TRAITS(TRAIT_PURE | TRAIT_BY_LANE | TRAIT_CONTRACTIBLE, swapped, Nop)
#define CONTRACTIBLE(swapped) TRAITS(TRAIT_PURE | TRAIT_CONTRACTIBLE, swapped, Nop)

#define SCALAR {1, 1}
#define LANES {DIMENSION_ROWS, 1}
#define VECTOR {DIMENSION_SEVERAL_ROWS, 1}
#define VECTOR_OF(lanes) {lanes, 1}
#define ANY_VECTOR {DIMENSION_FREE, 1}
#define MATRIX(rows, columns) {DIMENSION_##rows, DIMENSION_##columns}

/* An operand's scalar is the SAME as the result's, ALIKE but for its sign, or of the OTHER kind. */
#define SAME(shape, guard) {false, false, shape, GUARD_##guard}
#define ALIKE(guard) {false, true, LANES, GUARD_##guard}
#define OTHER(shape, guard) {true, true, shape, GUARD_##guard}
#define X(guard) {false, false, LANES, GUARD_##guard}

#define EXACT 0
#define INEXACT RULE_IS_INEXACT
#define CONVERTS RULE_CONVERTS
#define PAIRS RULE_PAIRS
#define KINDS_NONE 0

/* Its traits; its weight and flags; the result's kinds and shape; the other kind; the operands. */
#define OP(op, traits, weight, flags, kinds, shape, other, ...) \
    [SpvOp##op] = {traits, {weight, flags, KINDS_##kinds, KINDS_##other, shape, {__VA_ARGS__}}}
#define GLSL(op, traits, weight, flags, kinds, shape, other, ...) \
    [GLSL_OPERATIONS + GLSLstd450##op] = \
        {traits, {weight, flags, KINDS_##kinds, KINDS_##other, shape, {__VA_ARGS__}}}
#define COMPARES(op, swapped, negated, weight, kinds) \
    [SpvOp##op] = {LANEWISE(swapped, negated), \
        {weight, EXACT, KINDS_BOOL, KINDS_##kinds, LANES, {OTHER(LANES, NONE), OTHER(LANES, NONE)}}}
#define MOVES(op) [SpvOp##op] = {PURE}
#define TAKES(op, free_operands) [SpvOp##op] = {0, free_operands}

const struct operation operation_table[OPERATION_COUNT] = {
    /* Conversions */
    OP(ConvertFToU, BY_LANE, 3, EXACT, UNSIGNED, LANES, FLOAT, OTHER(LANES, FITS_UNSIGNED)),
    OP(ConvertFToS, BY_LANE, 3, EXACT, INT, LANES, FLOAT, OTHER(LANES, FITS_SIGNED)),
    OP(ConvertSToF, BY_LANE, 4, EXACT, FLOAT, LANES, INT, OTHER(LANES, SMALL_SIGNED)),
    OP(ConvertUToF, BY_LANE, 4, EXACT, FLOAT, LANES, INT, OTHER(LANES, SMALL_UNSIGNED)),
    OP(UConvert, BY_LANE, 12, CONVERTS, UNSIGNED, LANES, INT, OTHER(LANES, NONE)),
    OP(SConvert, BY_LANE, 12, CONVERTS, INT, LANES, INT, OTHER(LANES, NONE)),
    OP(FConvert, BY_LANE, 12, CONVERTS, FLOAT, LANES, FLOAT, OTHER(LANES, NONE)),
    OP(QuantizeToF16, BY_LANE, 2, INEXACT, SINGLE, LANES, NONE, X(NONE)),
    MOVES(Bitcast),

    /* Composites */
    MOVES(VectorExtractDynamic),
    MOVES(VectorInsertDynamic),
    MOVES(VectorShuffle),
    MOVES(CompositeConstruct),
    MOVES(CompositeExtract),
    MOVES(CompositeInsert),
    MOVES(CopyObject),
    MOVES(CopyLogical),
    MOVES(Undef),
    OP(Transpose, PURE, 12, EXACT, FLOAT, MATRIX(ROWS, COLUMNS), NONE, SAME(MATRIX(COLUMNS, ROWS), NONE)),

    /* Integers */
    OP(SNegate, LANEWISE(Nop, Nop), 10, EXACT, INT, LANES, NONE, ALIKE(NONE)),
    OP(IAdd, LANEWISE(IAdd, Nop), 16, EXACT, INT, LANES, NONE, ALIKE(NONE), ALIKE(NONE)),
    OP(ISub, LANEWISE(Nop, Nop), 16, EXACT, INT, LANES, NONE, ALIKE(NONE), ALIKE(NONE)),
    OP(IMul, LANEWISE(IMul, Nop), 14, EXACT, INT, LANES, NONE, ALIKE(NONE), ALIKE(NONE)),
    OP(BitwiseOr, LANEWISE(BitwiseOr, Nop), 7, EXACT, INT, LANES, NONE, ALIKE(NONE), ALIKE(NONE)),
    OP(BitwiseXor, LANEWISE(BitwiseXor, Nop), 7, EXACT, INT, LANES, NONE, ALIKE(NONE), ALIKE(NONE)),
    OP(BitwiseAnd, LANEWISE(BitwiseAnd, Nop), 7, EXACT, INT, LANES, NONE, ALIKE(NONE), ALIKE(NONE)),
    OP(Not, LANEWISE(Nop, Nop), 4, EXACT, INT, LANES, NONE, ALIKE(NONE)),
    OP(BitReverse, LANEWISE(Nop, Nop), 2, EXACT, WORD, LANES, NONE, X(NONE)),
    OP(BitCount, LANEWISE(Nop, Nop), 2, EXACT, INT, LANES, WORD, OTHER(LANES, NONE)),
    OP(UDiv, BY_LANE, 8, EXACT, UNSIGNED, LANES, NONE, X(NONE), X(NONZERO)),
    OP(UMod, BY_LANE, 6, EXACT, UNSIGNED, LANES, NONE, X(NONE), X(NONZERO)),
    OP(SDiv, BY_LANE, 8, EXACT, INT, LANES, NONE, ALIKE(NONE), ALIKE(SIGNED_DIVISOR)),
    OP(SRem, BY_LANE, 3, EXACT, INT, LANES, NONE, ALIKE(NON_NEGATIVE), ALIKE(POSITIVE)),
    OP(SMod, BY_LANE, 3, EXACT, INT, LANES, NONE, ALIKE(NON_NEGATIVE), ALIKE(POSITIVE)),
    OP(ShiftRightLogical, BY_LANE, 6, EXACT, INT, LANES, INT, ALIKE(NONE), OTHER(LANES, SHIFT)),
    OP(ShiftRightArithmetic, BY_LANE, 6, EXACT, INT, LANES, INT, ALIKE(NONE), OTHER(LANES, SHIFT)),
    OP(ShiftLeftLogical, BY_LANE, 6, EXACT, INT, LANES, INT, ALIKE(NONE), OTHER(LANES, SHIFT)),
    OP(BitFieldInsert, PURE, 3, EXACT, WORD, LANES, WORD, X(NONE), X(NONE), OTHER(SCALAR, FIELD_OFFSET), OTHER(SCALAR, FIELD_COUNT)),
    OP(BitFieldSExtract, PURE, 3, EXACT, WORD, LANES, WORD, X(NONE), OTHER(SCALAR, FIELD_OFFSET), OTHER(SCALAR, FIELD_COUNT)),
    OP(BitFieldUExtract, PURE, 3, EXACT, WORD, LANES, WORD, X(NONE), OTHER(SCALAR, FIELD_OFFSET), OTHER(SCALAR, FIELD_COUNT)),
    OP(IAddCarry, COMMUTES(IAddCarry), 2, PAIRS, UNSIGNED, LANES, NONE, X(NONE), X(NONE)),
    OP(ISubBorrow, PURE, 2, PAIRS, UNSIGNED, LANES, NONE, X(NONE), X(NONE)),
    OP(UMulExtended, COMMUTES(UMulExtended), 2, PAIRS, UNSIGNED, LANES, NONE, X(NONE), X(NONE)),
    OP(SMulExtended, COMMUTES(SMulExtended), 2, PAIRS, INT, LANES, NONE, X(NONE), X(NONE)),

    /* Floats */
    OP(FNegate, FLOAT_BY_LANE(Nop), 14, EXACT, FLOAT, LANES, NONE, X(NONE)),
    OP(FAdd, FLOAT_BY_LANE(FAdd), 16, EXACT, FLOAT, LANES, NONE, X(TERM), X(TERM)),
    OP(FSub, FLOAT_BY_LANE(Nop), 16, EXACT, FLOAT, LANES, NONE, X(TERM), X(TERM)),
    OP(FMul, FLOAT_BY_LANE(FMul), 16, EXACT, FLOAT, LANES, NONE, X(FACTOR), X(FACTOR)),
    OP(FDiv, FLOAT_BY_LANE(Nop), 16, INEXACT, FLOAT, LANES, NONE, X(FACTOR), X(DIVISOR)),
    OP(FRem, FLOAT_BY_LANE(Nop), 1, INEXACT, FLOAT, LANES, NONE, X(FACTOR), X(DIVISOR)),
    OP(FMod, FLOAT_BY_LANE(Nop), 1, INEXACT, FLOAT, LANES, NONE, X(FACTOR), X(DIVISOR)),
    OP(Dot, CONTRACTIBLE(Dot), 6, EXACT, FLOAT, SCALAR, NONE, SAME(ANY_VECTOR, FACTOR_OF_TERM), SAME(ANY_VECTOR, FACTOR_OF_TERM)),
    OP(VectorTimesScalar, CONTRACTIBLE(Nop), 6, EXACT, FLOAT, VECTOR, NONE, X(FACTOR), SAME(SCALAR, FACTOR)),
    OP(MatrixTimesScalar, CONTRACTIBLE(Nop), 12, EXACT, FLOAT, MATRIX(ROWS, COLUMNS), NONE, SAME(MATRIX(ROWS, COLUMNS), FACTOR), SAME(SCALAR, FACTOR)),
    OP(VectorTimesMatrix, CONTRACTIBLE(Nop), 4, EXACT, FLOAT, VECTOR, NONE, SAME(ANY_VECTOR, FACTOR_OF_TERM), SAME(MATRIX(FREE, ROWS), FACTOR_OF_TERM)),
    OP(MatrixTimesVector, CONTRACTIBLE(Nop), 4, EXACT, FLOAT, VECTOR, NONE, SAME(MATRIX(ROWS, FREE), FACTOR_OF_TERM), SAME(ANY_VECTOR, FACTOR_OF_TERM)),
    OP(MatrixTimesMatrix, CONTRACTIBLE(Nop), 12, EXACT, FLOAT, MATRIX(ROWS, COLUMNS), NONE, SAME(MATRIX(ROWS, FREE), FACTOR_OF_TERM), SAME(MATRIX(FREE, COLUMNS), FACTOR_OF_TERM)),
    OP(OuterProduct, CONTRACTIBLE(Nop), 12, EXACT, FLOAT, MATRIX(ROWS, COLUMNS), NONE, X(FACTOR), SAME(VECTOR_OF(DIMENSION_COLUMNS), FACTOR)),
    OP(IsNan, BY_LANE, 1, EXACT, BOOL, LANES, FLOAT, OTHER(LANES, NONE)),
    OP(IsInf, BY_LANE, 1, EXACT, BOOL, LANES, FLOAT, OTHER(LANES, NONE)),

    /* Logic */
    OP(Any, PURE, 4, EXACT, BOOL, SCALAR, NONE, SAME(ANY_VECTOR, NONE)),
    OP(All, PURE, 4, EXACT, BOOL, SCALAR, NONE, SAME(ANY_VECTOR, NONE)),
    OP(Select, BY_LANE, 8, EXACT, ALL, LANES, BOOL, OTHER(LANES, NONE), X(NONE), X(NONE)),
    OP(LogicalEqual, LANEWISE(LogicalEqual, LogicalNotEqual), 4, EXACT, BOOL, LANES, NONE, X(NONE), X(NONE)),
    OP(LogicalNotEqual, LANEWISE(LogicalNotEqual, LogicalEqual), 4, EXACT, BOOL, LANES, NONE, X(NONE), X(NONE)),
    OP(LogicalOr, LANEWISE(LogicalOr, Nop), 8, EXACT, BOOL, LANES, NONE, X(NONE), X(NONE)),
    OP(LogicalAnd, LANEWISE(LogicalAnd, Nop), 8, EXACT, BOOL, LANES, NONE, X(NONE), X(NONE)),
    OP(LogicalNot, LANEWISE(Nop, Nop), 8, EXACT, BOOL, LANES, NONE, X(NONE)),

    /* Comparisons */
    COMPARES(IEqual, IEqual, INotEqual, 8, INT),
    COMPARES(INotEqual, INotEqual, IEqual, 8, INT),
    COMPARES(ULessThan, UGreaterThan, UGreaterThanEqual, 8, INT),
    COMPARES(UGreaterThan, ULessThan, ULessThanEqual, 8, INT),
    COMPARES(ULessThanEqual, UGreaterThanEqual, UGreaterThan, 8, INT),
    COMPARES(UGreaterThanEqual, ULessThanEqual, ULessThan, 8, INT),
    COMPARES(SLessThan, SGreaterThan, SGreaterThanEqual, 8, INT),
    COMPARES(SGreaterThan, SLessThan, SLessThanEqual, 8, INT),
    COMPARES(SLessThanEqual, SGreaterThanEqual, SGreaterThan, 8, INT),
    COMPARES(SGreaterThanEqual, SLessThanEqual, SLessThan, 8, INT),
    COMPARES(FOrdEqual, FOrdEqual, FUnordNotEqual, 4, FLOAT),
    COMPARES(FOrdNotEqual, FOrdNotEqual, FUnordEqual, 4, FLOAT),
    COMPARES(FOrdLessThan, FOrdGreaterThan, FUnordGreaterThanEqual, 4, FLOAT),
    COMPARES(FOrdGreaterThan, FOrdLessThan, FUnordLessThanEqual, 4, FLOAT),
    COMPARES(FOrdLessThanEqual, FOrdGreaterThanEqual, FUnordGreaterThan, 4, FLOAT),
    COMPARES(FOrdGreaterThanEqual, FOrdLessThanEqual, FUnordLessThan, 4, FLOAT),
    COMPARES(FUnordEqual, FUnordEqual, FOrdNotEqual, 4, FLOAT),
    COMPARES(FUnordNotEqual, FUnordNotEqual, FOrdEqual, 4, FLOAT),
    COMPARES(FUnordLessThan, FUnordGreaterThan, FOrdGreaterThanEqual, 4, FLOAT),
    COMPARES(FUnordGreaterThan, FUnordLessThan, FOrdLessThanEqual, 4, FLOAT),
    COMPARES(FUnordLessThanEqual, FUnordGreaterThanEqual, FOrdGreaterThan, 4, FLOAT),
    COMPARES(FUnordGreaterThanEqual, FUnordLessThanEqual, FOrdLessThan, 4, FLOAT),

    /* Memory and control flow */
    MOVES(AccessChain),
    MOVES(InBoundsAccessChain),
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

    /* GLSL.std.450. Those that take a pointer have no row. */
    GLSL(Round, BY_LANE, 1, INEXACT, FLOAT, LANES, NONE, X(NONE)),
    GLSL(RoundEven, BY_LANE, 1, EXACT, FLOAT, LANES, NONE, X(NONE)),
    GLSL(Trunc, BY_LANE, 1, EXACT, FLOAT, LANES, NONE, X(NONE)),
    GLSL(Floor, BY_LANE, 1, EXACT, FLOAT, LANES, NONE, X(NONE)),
    GLSL(Ceil, BY_LANE, 1, EXACT, FLOAT, LANES, NONE, X(NONE)),
    GLSL(Fract, BY_LANE, 1, EXACT, FLOAT, LANES, NONE, X(NONE)),
    GLSL(FSign, BY_LANE, 1, EXACT, FLOAT, LANES, NONE, X(NONE)),
    GLSL(FAbs, BY_LANE, 3, EXACT, FLOAT, LANES, NONE, X(NONE)),
    GLSL(FMin, BY_LANE, 4, EXACT, FLOAT, LANES, NONE, X(NONE), X(NONE)),
    GLSL(FMax, BY_LANE, 4, EXACT, FLOAT, LANES, NONE, X(NONE), X(NONE)),
    GLSL(NMin, BY_LANE, 2, EXACT, FLOAT, LANES, NONE, X(NONE), X(NONE)),
    GLSL(NMax, BY_LANE, 2, EXACT, FLOAT, LANES, NONE, X(NONE), X(NONE)),
    GLSL(FClamp, BY_LANE, 4, INEXACT, FLOAT, LANES, NONE, X(NONE), X(LOW), X(HIGH)),
    GLSL(NClamp, BY_LANE, 2, INEXACT, FLOAT, LANES, NONE, X(NONE), X(LOW), X(HIGH)),
    GLSL(FMix, BY_LANE, 5, INEXACT, FLOAT, LANES, NONE, X(NONE), X(NONE), X(FRACTION)),
    GLSL(Step, BY_LANE, 1, EXACT, FLOAT, LANES, NONE, X(NONE), X(NONE)),
    GLSL(SmoothStep, BY_LANE, 1, INEXACT, FLOAT, LANES, NONE, X(LOW), X(HIGH), X(NONE)),
    GLSL(Fma, BY_LANE, 3, EXACT, FLOAT, LANES, NONE, X(FACTOR_OF_TERM), X(FACTOR_OF_TERM), X(TERM)),
    GLSL(Radians, BY_LANE, 1, INEXACT, HALF_OR_SINGLE, LANES, NONE, X(FACTOR)),
    GLSL(Degrees, BY_LANE, 1, INEXACT, HALF_OR_SINGLE, LANES, NONE, X(FACTOR)),
    GLSL(Atan, BY_LANE, 1, INEXACT, HALF_OR_SINGLE, LANES, NONE, X(FACTOR)),
    GLSL(Sin, BY_LANE, 1, INEXACT, HALF_OR_SINGLE, LANES, NONE, X(WITHIN_PI)),
    GLSL(Cos, BY_LANE, 1, INEXACT, HALF_OR_SINGLE, LANES, NONE, X(WITHIN_PI)),
    GLSL(Sinh, BY_LANE, 1, INEXACT, HALF_OR_SINGLE, LANES, NONE, X(WITHIN_PI)),
    GLSL(Cosh, BY_LANE, 1, INEXACT, HALF_OR_SINGLE, LANES, NONE, X(WITHIN_PI)),
    GLSL(Tanh, BY_LANE, 1, INEXACT, HALF_OR_SINGLE, LANES, NONE, X(WITHIN_PI)),
    GLSL(Asinh, BY_LANE, 1, INEXACT, HALF_OR_SINGLE, LANES, NONE, X(WITHIN_PI)),
    GLSL(Exp, BY_LANE, 1, INEXACT, HALF_OR_SINGLE, LANES, NONE, X(WITHIN_PI)),
    GLSL(Exp2, BY_LANE, 1, INEXACT, HALF_OR_SINGLE, LANES, NONE, X(WITHIN_PI)),
    GLSL(Tan, BY_LANE, 1, INEXACT, HALF_OR_SINGLE, LANES, NONE, X(WITHIN_ONE)),
    GLSL(Asin, BY_LANE, 1, INEXACT, HALF_OR_SINGLE, LANES, NONE, X(WITHIN_ONE)),
    GLSL(Acos, BY_LANE, 1, INEXACT, HALF_OR_SINGLE, LANES, NONE, X(WITHIN_ONE)),
    GLSL(Atanh, BY_LANE, 1, INEXACT, HALF_OR_SINGLE, LANES, NONE, X(WITHIN_ONE)),
    GLSL(Acosh, BY_LANE, 1, INEXACT, HALF_OR_SINGLE, LANES, NONE, X(ABOVE_ONE)),
    GLSL(Atan2, BY_LANE, 1, INEXACT, HALF_OR_SINGLE, LANES, NONE, X(DIVISOR), X(DIVISOR)),
    GLSL(Pow, BY_LANE, 2, INEXACT, HALF_OR_SINGLE, LANES, NONE, X(ABOVE_ZERO), X(WITHIN_PI)),
    GLSL(Log, BY_LANE, 1, INEXACT, HALF_OR_SINGLE, LANES, NONE, X(ABOVE_ZERO)),
    GLSL(Log2, BY_LANE, 1, INEXACT, HALF_OR_SINGLE, LANES, NONE, X(ABOVE_ZERO)),
    GLSL(Sqrt, BY_LANE, 2, INEXACT, FLOAT, LANES, NONE, X(ABOVE_ZERO)),
    GLSL(InverseSqrt, BY_LANE, 2, INEXACT, FLOAT, LANES, NONE, X(ABOVE_ZERO)),
    GLSL(Ldexp, BY_LANE, 1, INEXACT, FLOAT, LANES, WORD, X(FACTOR), OTHER(LANES, EXPONENT)),
    GLSL(SAbs, BY_LANE, 2, EXACT, INT, LANES, NONE, ALIKE(NONE)),
    GLSL(SSign, BY_LANE, 2, EXACT, INT, LANES, NONE, ALIKE(NONE)),
    GLSL(UMin, BY_LANE, 3, EXACT, INT, LANES, NONE, ALIKE(NONE), ALIKE(NONE)),
    GLSL(SMin, BY_LANE, 3, EXACT, INT, LANES, NONE, ALIKE(NONE), ALIKE(NONE)),
    GLSL(UMax, BY_LANE, 3, EXACT, INT, LANES, NONE, ALIKE(NONE), ALIKE(NONE)),
    GLSL(SMax, BY_LANE, 3, EXACT, INT, LANES, NONE, ALIKE(NONE), ALIKE(NONE)),
    GLSL(UClamp, BY_LANE, 3, EXACT, INT, LANES, NONE, ALIKE(NONE), ALIKE(UNSIGNED_LOW), ALIKE(UNSIGNED_HIGH)),
    GLSL(SClamp, BY_LANE, 3, EXACT, INT, LANES, NONE, ALIKE(NONE), ALIKE(SIGNED_LOW), ALIKE(SIGNED_HIGH)),
    GLSL(FindILsb, BY_LANE, 1, EXACT, WORD, LANES, NONE, ALIKE(NONE)),
    GLSL(FindSMsb, BY_LANE, 1, EXACT, WORD, LANES, NONE, ALIKE(NONE)),
    GLSL(FindUMsb, BY_LANE, 1, EXACT, WORD, LANES, NONE, ALIKE(NONE)),
    GLSL(Determinant, PURE, 1, INEXACT, FLOAT, SCALAR, NONE, SAME(MATRIX(FREE, FREE), FACTOR_OF_TERM)),
    GLSL(MatrixInverse, PURE, 1, INEXACT, FLOAT, MATRIX(SEVERAL_ROWS, SEVERAL_ROWS), NONE, SAME(MATRIX(ROWS, ROWS), FACTOR_OF_TERM)),
    GLSL(ModfStruct, PURE, 1, PAIRS, FLOAT, LANES, NONE, X(NONE)),
    GLSL(FrexpStruct, PURE, 1, PAIRS | INEXACT, FLOAT, LANES, WORD, X(ABOVE_ZERO)),
    GLSL(PackSnorm4x8, PURE, 1, INEXACT, WORD, SCALAR, SINGLE, OTHER(VECTOR_OF(4), NONE)),
    GLSL(UnpackSnorm4x8, PURE, 1, INEXACT, SINGLE, VECTOR_OF(4), WORD, OTHER(SCALAR, NONE)),
    GLSL(PackUnorm4x8, PURE, 1, INEXACT, WORD, SCALAR, SINGLE, OTHER(VECTOR_OF(4), NONE)),
    GLSL(UnpackUnorm4x8, PURE, 1, INEXACT, SINGLE, VECTOR_OF(4), WORD, OTHER(SCALAR, NONE)),
    GLSL(PackSnorm2x16, PURE, 1, INEXACT, WORD, SCALAR, SINGLE, OTHER(VECTOR_OF(2), NONE)),
    GLSL(UnpackSnorm2x16, PURE, 1, INEXACT, SINGLE, VECTOR_OF(2), WORD, OTHER(SCALAR, NONE)),
    GLSL(PackUnorm2x16, PURE, 1, INEXACT, WORD, SCALAR, SINGLE, OTHER(VECTOR_OF(2), NONE)),
    GLSL(UnpackUnorm2x16, PURE, 1, INEXACT, SINGLE, VECTOR_OF(2), WORD, OTHER(SCALAR, NONE)),
    GLSL(PackHalf2x16, PURE, 1, INEXACT, WORD, SCALAR, SINGLE, OTHER(VECTOR_OF(2), DIVISOR)),
    GLSL(UnpackHalf2x16, PURE, 1, INEXACT, SINGLE, VECTOR_OF(2), WORD, OTHER(SCALAR, NONE)),
    [GLSL_OPERATIONS + GLSLstd450PackDouble2x32] = {PURE},
    [GLSL_OPERATIONS + GLSLstd450UnpackDouble2x32] = {PURE},
    GLSL(Length, PURE, 1, INEXACT, FLOAT, SCALAR, NONE, SAME(ANY_VECTOR, FACTOR)),
    GLSL(Distance, PURE, 1, INEXACT, FLOAT, SCALAR, NONE, SAME(ANY_VECTOR, FACTOR), SAME(ANY_VECTOR, FACTOR)),
    GLSL(Cross, PURE, 3, INEXACT, FLOAT, VECTOR_OF(3), NONE, X(FACTOR_OF_TERM), X(FACTOR_OF_TERM)),
    GLSL(Normalize, PURE, 1, INEXACT, FLOAT, LANES, NONE, X(DIVISOR)),
    GLSL(FaceForward, PURE, 1, INEXACT, FLOAT, LANES, NONE, X(NONE), X(FACTOR), X(FACTOR)),
    GLSL(Reflect, PURE, 1, INEXACT, FLOAT, LANES, NONE, X(FACTOR), X(WITHIN_ONE)),
    GLSL(Refract, PURE, 1, INEXACT, FLOAT, LANES, NONE, X(WITHIN_ONE), X(WITHIN_ONE), SAME(SCALAR, FRACTION)),
};
/* clang-format on */
