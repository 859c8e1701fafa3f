/* The tables of identities, and the traps of the algebra and composite steps. */
#include "mutator/steps/algebra/identities.h"
#include "tests/steps/cases.h"

#include <spirv/unified1/GLSL.std.450.h>

enum {
    WIDTH = 4, /* small enough to try every operand */
    VALUES = 1 << WIDTH,
    UNDEFINED = -1,
    EXTENDED = 1 << 16
};

static int to_signed(int bits)
{
    return bits >= VALUES / 2 ? bits - VALUES : bits;
}

static int compare_or_choose(uint32_t op, int a, int b, int c)
{
    switch (op) {
    case SpvOpIEqual:
    case SpvOpLogicalEqual:
        return a == b;
    case SpvOpINotEqual:
    case SpvOpLogicalNotEqual:
        return a != b;
    case SpvOpULessThan:
        return a < b;
    case SpvOpULessThanEqual:
        return a <= b;
    case SpvOpSLessThan:
        return to_signed(a) < to_signed(b);
    case SpvOpSLessThanEqual:
        return to_signed(a) <= to_signed(b);
    case SpvOpSelect:
        return a ? b : c;
    case EXTENDED + GLSLstd450SAbs:
        return abs(to_signed(a));
    case EXTENDED + GLSLstd450SSign:
        return (to_signed(a) > 0) - (to_signed(a) < 0);
    case EXTENDED + GLSLstd450UMin:
        return a < b ? a : b;
    case EXTENDED + GLSLstd450UMax:
        return a > b ? a : b;
    case EXTENDED + GLSLstd450SMin:
        return to_signed(a) < to_signed(b) ? a : b;
    case EXTENDED + GLSLstd450SMax:
        return to_signed(a) > to_signed(b) ? a : b;
    default:
        fail_msg("the test cannot evaluate operation %u", op);
        return 0;
    }
}

static int compute(uint32_t op, int a, int b, int c)
{
    switch (op) {
    case SpvOpSNegate:
        return -a;
    case SpvOpNot:
    case SpvOpLogicalNot:
        return ~a;
    case SpvOpIAdd:
        return a + b;
    case SpvOpISub:
        return a - b;
    case SpvOpIMul:
        return a * b;
    case SpvOpUDiv:
        return b ? a / b : 0;
    case SpvOpUMod:
        return b ? a % b : 0;
    case SpvOpBitwiseAnd:
    case SpvOpLogicalAnd:
        return a & b;
    case SpvOpBitwiseOr:
    case SpvOpLogicalOr:
        return a | b;
    case SpvOpBitwiseXor:
        return a ^ b;
    case SpvOpShiftLeftLogical:
        return a << b;
    case SpvOpShiftRightLogical:
        return a >> b;
    case SpvOpShiftRightArithmetic:
        return to_signed(a) >> b;
    default:
        return compare_or_choose(op, a, b, c);
    }
}

/* `variables` holds WIDTH bits for each. */
static int evaluate(const struct pattern *pattern, uint32_t variables, uint32_t k)
{
    int mask = pattern->sort == SORT_BOOL ? 1 : VALUES - 1;
    if (pattern->op == SpvOpNop)
        return mask & (pattern->detail < PATTERN_VARIABLES
                           ? (int)(variables >> pattern->detail * WIDTH)
                           : (int)pattern_constant(pattern->detail, WIDTH, k));
    int at[PATTERN_OPERANDS] = {0};
    for (uint32_t i = 0; i < PATTERN_OPERANDS && pattern->operands[i]; i++) {
        at[i] = evaluate(pattern->operands[i], variables, k);
        if (at[i] == UNDEFINED)
            return UNDEFINED;
    }
    uint32_t op = pattern->op == SpvOpExtInst ? EXTENDED + pattern->detail : pattern->op;
    bool shifts = op >= SpvOpShiftRightLogical && op <= SpvOpShiftLeftLogical;
    if ((shifts && at[1] >= WIDTH) || ((op == SpvOpUDiv || op == SpvOpUMod) && !at[1]))
        return UNDEFINED;
    return mask & compute(op, at[0], at[1], at[2]);
}

static void assert_rows_hold(const struct algebraic_identity *rows, uint32_t count)
{
    /* The last variable is only ever a boolean. */
    for (uint32_t row = 0; row < count; row++)
        for (uint32_t all = 0; rows[row].sides[0]->sort != SORT_FLOAT && all < 2 << 3 * WIDTH;
             all++)
            for (uint32_t k = 0; k < WIDTH; k++)
                if (evaluate(rows[row].sides[0], all, k) != evaluate(rows[row].sides[1], all, k))
                    fail_msg("row %u is false for %#x and k = %u", row, all, k);
}

static void every_row_holds_for_all_operands(void **state)
{
    assert_rows_hold(algebraic_identities, algebraic_identity_count);
    assert_rows_hold(algebraic_equations, algebraic_equation_count);
}

static void build_and_match(struct step_context *cx, struct builder *b, const struct pattern *side,
                            uint32_t lanes, bool is_signed)
{
    struct module *module = cx->module;
    struct inst *integer =
        intern(module, SpvOpTypeInt, NULL, ARGS(LITERAL(32), LITERAL(is_signed)));
    struct inst *real = intern(module, SpvOpTypeFloat, NULL, ARGS(LITERAL(32)));
    struct bindings bindings = {.lanes = lanes};
    bindings.types[SORT_INT] = type_vector(module, integer, lanes);
    bindings.types[SORT_FLOAT] = type_vector(module, real, lanes);
    struct inst *value = pattern_build(cx, b, side, &bindings);
    /* With signed types, an unsigned division is built between bitcasts. */
    assert_true(is_signed || pattern_match(side, value, &(struct bindings){0}));
}

static void every_side_builds_valid_code_that_it_matches(void **state)
{
    struct step_context cx = {.module = parsed(shader("", "OpReturn", ""))};
    struct builder b = builder_before(function_entry(cx.module->functions.at[0])->last);
    for (uint32_t shape = 0; shape < 4; shape++) {
        uint32_t lanes = shape < 2 ? 1 : 3;
        for (uint32_t i = 0; i < 2 * algebraic_identity_count; i++)
            build_and_match(&cx, &b, algebraic_identities[i / 2].sides[i % 2], lanes, shape % 2);
        for (uint32_t i = 0; i < algebraic_equation_count; i++)
            build_and_match(&cx, &b, algebraic_equations[i].sides[1], lanes, shape % 2);
    }
    uint32_t *words = arena_array(cx.module->arena, uint32_t, cx.module->word_count);
    module_emit(cx.module, words);
    assert_valid((struct spvmut_bytes){(uint8_t *)words, cx.module->word_count * sizeof *words},
                 "vulkan1.1");
}

struct trap {
    const char *name, *step, *annotations, *body;
    SpvOp op;
    bool appears; /* whether any seed adds one of these */
};

/* The body computes %r, which is then used. %x is an input, and %u is undefined. */
static struct spvmut_bytes module_of(const struct trap *trap)
{
    return module_from((struct module_text){
        .minor_version = 3,
        .header = joined("OpEntryPoint GLCompute %main \"main\" %index\n"
                         "OpExecutionMode %main LocalSize 1 1 1\n"
                         "OpDecorate %index BuiltIn LocalInvocationIndex\n",
                         trap->annotations),
        .declarations = "%bool = OpTypeBool\n%int = OpTypeInt 32 1\n"
                        "%float = OpTypeFloat 32\n%vec2 = OpTypeVector %float 2\n"
                        "%zero = OpConstant %uint 0\n%u = OpUndef %uint\n"
                        "%v = OpConstantNull %vec2\n%c = OpSpecConstantTrue %bool\n"
                        "%input = OpTypePointer Input %uint\n%index = OpVariable %input Input",
        .body = joined("%x = OpLoad %uint %index\n", trap->body),
    });
}

#define USED(type, code) "%r = " code "\n%use = OpCopyObject %" type " %r\n"

static const struct trap traps[] = {
    {"an input may be used twice", "apply-identity", "", USED("uint", "OpBitwiseAnd %uint %x %x"),
     SpvOpIAdd, true},
    {"an undefined value that a mask may hide may not", "apply-identity", "",
     USED("uint", "OpBitwiseAnd %uint %x %u"), SpvOpIAdd},
    {"a choice of an input may become a mask", "apply-identity", "",
     USED("uint", "OpSelect %uint %c %x %zero"), SpvOpBitwiseAnd, true},
    {"a choice of an undefined value may not", "apply-identity", "",
     USED("uint", "OpSelect %uint %c %u %zero"), SpvOpBitwiseAnd},
    {"a float difference becomes a sum", "apply-identity", "", USED("vec2", "OpFSub %vec2 %v %v"),
     SpvOpFAdd, true},
    {"but not with NoContraction", "apply-identity", "OpDecorate %r NoContraction",
     USED("vec2", "OpFSub %vec2 %v %v"), SpvOpFAdd},
    {"a pattern looks through an operand", "apply-identity", "",
     "%n = OpFNegate %vec2 %v\n" USED("vec2", "OpFAdd %vec2 %v %n"), SpvOpFSub, true},
    {"but not through a relaxed one", "apply-identity", "OpDecorate %n RelaxedPrecision",
     "%n = OpFNegate %vec2 %v\n" USED("vec2", "OpFAdd %vec2 %v %n"), SpvOpFSub},
    {"a signed sum carries as an unsigned one", "carrying-arithmetic", "",
     USED("int", "OpIAdd %int %x %x"), SpvOpBitcast, true},
    {"a dot product becomes a sum", "expand-linear-algebra", "",
     USED("float", "OpDot %float %v %v"), SpvOpFAdd, true},
    {"but not a precise one", "expand-linear-algebra", "OpDecorate %r NoContraction",
     USED("float", "OpDot %float %v %v"), SpvOpFAdd},
    {"two integer operations share a vector", "vectorize", "",
     "%y = OpNot %uint %x\n" USED("uint", "OpNot %uint %y"), SpvOpNot, true},
    {"two that round do not", "vectorize", "",
     "%y = OpConvertUToF %float %x\n%z = OpCopyObject %float %y\n" USED("float",
                                                                        "OpConvertUToF %float %x"),
     SpvOpConvertUToF},
    {"OpCopyLogical is not in SPIR-V 1.3", "copy-logical", "", USED("uint", "OpNot %uint %x"),
     SpvOpCopyLogical},
};

static void trap_is_avoided(void **state)
{
    const struct trap *trap = *state;
    struct spvmut *mutator = one_step(trap->step);
    struct spvmut_bytes module = module_of(trap);
    bool appears = false;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct spvmut_bytes mutant;
        if (try_step(mutator, module, seed, &mutant))
            appears |= count_of_op(mutant, trap->op) > count_of_op(module, trap->op);
    }
    assert_int_equal(appears, trap->appears);
}

static void widths_keep_to_the_profile(void **state)
{
    struct spvmut *mutator = mutator_with(
        (struct spvmut_options){.only = "widen-integers,split-integers,narrow-integers",
                                .steps = "20",
                                .profile = "original"});
    assert_declines(mutator, seed_named("defined-bits.comp.spv"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_holds_for_all_operands),
        cmocka_unit_test(every_side_builds_valid_code_that_it_matches),
        cmocka_unit_test(widths_keep_to_the_profile),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    failed += run_rows(traps, trap_is_avoided);
    return failed;
}
