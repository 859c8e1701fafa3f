/* The traps of the control-flow steps, and the uniformity analysis that keeps them out of some. */
#include "mutator/analysis/uniformity.h"
#include "tests/steps/cases.h"

/* %x and %c differ between invocations, %u and %same do not, and %doubt is undefined. */
static struct spvmut_bytes module_with(bool is_fragment, const char *body)
{
    return module_from((struct module_text){
        .minor_version = 5,
        .capabilities =
            "OpCapability GroupNonUniformVote\nOpCapability PhysicalStorageBufferAddresses",
        .addressing = "PhysicalStorageBuffer64",
        .header = joined(is_fragment ? "OpEntryPoint Fragment %main \"main\" %index %push\n"
                                       "OpExecutionMode %main OriginUpperLeft\n"
                                       "OpDecorate %index Location 0\nOpDecorate %index Flat\n"
                                     : "OpEntryPoint GLCompute %main \"main\" %index %push\n"
                                       "OpExecutionMode %main LocalSize 4 1 1\n"
                                       "OpDecorate %index BuiltIn LocalInvocationIndex\n",
                         "OpDecorate %pushed Block\nOpMemberDecorate %pushed 0 Offset 0\n"
                         "OpMemberDecorate %pushed 1 Offset 8"),
        .declarations =
            "%bool = OpTypeBool\n%float = OpTypeFloat 32\n%uvec2 = OpTypeVector %uint 2\n"
            "%true = OpConstantTrue %bool\n%0u = OpConstant %uint 0\n%1u = OpConstant %uint 1\n"
            "%2u = OpConstant %uint 2\n%3u = OpConstant %uint 3\n%1f = OpConstant %float 1\n"
            "%doubt = OpUndef %bool\n%any = OpUndef %uint\n"
            "%half_known = OpConstantComposite %uvec2 %1u %any\n"
            "%address = OpTypePointer PhysicalStorageBuffer %uint\n"
            "%pushed = OpTypeStruct %uint %address\n"
            "%to_pushed = OpTypePointer PushConstant %pushed\n"
            "%to_word = OpTypePointer PushConstant %uint\n"
            "%to_address = OpTypePointer PushConstant %address\n"
            "%push = OpVariable %to_pushed PushConstant\n"
            "%input = OpTypePointer Input %uint\n%index = OpVariable %input Input\n" LOCAL_POINTER,
        .body = joined("%v = OpVariable %local Function\n"
                       "%x = OpLoad %uint %index\n%c = OpIEqual %bool %x %1u\n"
                       "%word = OpAccessChain %to_word %push %0u\n%u = OpLoad %uint %word\n"
                       "%same = OpIEqual %bool %u %1u\n",
                       body),
        .functions = CALLEE("%vote = OpGroupNonUniformAll %bool %3u %true\nOpReturn"),
    });
}

#define DERIVATIVE "%d = OpDPdx %float %1f\n"
#define VOTE "%all = OpGroupNonUniformAll %bool %3u %c\n"
#define STORE "OpStore %v %x\n"
#define IF(condition, then) SELECTION(condition, then "OpBranch %fi")
#define SWITCH(selector, one, two)                                                                 \
    "OpSelectionMerge %end None\nOpSwitch " selector " %end 1 %one 2 %two\n%one = OpLabel\n" one   \
    "OpBranch %two\n%two = OpLabel\n" two "OpBranch %end\n%end = OpLabel\n"
#define IN_DEFAULT(code)                                                                           \
    "OpSelectionMerge %end None\nOpSwitch %x %default\n%default = OpLabel\n" code                  \
    "OpBranch %end\n%end = OpLabel\n"
#define NOT "%y = OpNot %uint %x\n"

struct step_case {
    const char *name, *step, *body; /* the body gets a final OpReturn */
    SpvOp op;                       /* with some seed, the number of these changes by `change` */
    int change;                     /* with SpvOpNop: the step never applies */
    bool is_fragment;
};

static const struct step_case cases[] = {
    {"a store keeps a guard", "flatten-selection", IF("%c", NOT "OpStore %v %y\n"), SpvOpStore, 0},
    {"a phi becomes a select", "flatten-selection",
     IF("%c", NOT) "%p = OpPhi %uint %y %then %x %entry\n", SpvOpSelect, 1},
    {"a division by what may be zero is not speculated", "flatten-selection",
     IF("%c", "%y = OpUDiv %uint %2u %x\n")},
    {"one by a constant is", "flatten-selection", IF("%c", "%y = OpUDiv %uint %x %2u\n"),
     SpvOpSelectionMerge, -1},
    {"a vote under a varying condition is not flattened", "flatten-selection", IF("%c", NOT VOTE)},
    {"nor is a call that votes", "flatten-selection",
     IF("%c", NOT "%r = OpFunctionCall %void %f\n")},
    {"nor a derivative", "flatten-selection", IF("%c", NOT DERIVATIVE), .is_fragment = true},
    {"a barrier under a uniform condition is", "flatten-selection", IF("%same", NOT BARRIER),
     SpvOpControlBarrier, 0},

    {"a select on a built-in becomes a branch", "select-to-branch",
     "%y = OpSelect %uint %c %x %u\n", SpvOpPhi, 1},
    {"one on an undefined condition does not", "select-to-branch",
     "%y = OpSelect %uint %doubt %x %x\n"},
    {"nor one on a variable that may be unset", "select-to-branch",
     IF("%c", STORE) "%l = OpLoad %uint %v\n%t = OpIEqual %bool %l %0u\n"
                     "%y = OpSelect %uint %t %x %x\n"},
    {"one that is always set will do", "select-to-branch",
     STORE "%l = OpLoad %uint %v\n%t = OpIEqual %bool %l %0u\n%y = OpSelect %uint %t %x %x\n",
     SpvOpPhi, 1},
    {"as will a condition that a branch has used", "select-to-branch",
     IF("%doubt", "") "%y = OpSelect %uint %doubt %x %x\n", SpvOpPhi, 1},

    {"a division is not moved before its test", "propagate-up",
     IF("%c", "%y = OpUDiv %uint %2u %x\nOpStore %v %y\n")},
    {"an operation on a phi goes to both sources", "propagate-up",
     IF("%c", "") "%p = OpPhi %uint %u %then %x %entry\n%y = OpNot %uint %p\nOpStore %v %y\n",
     SpvOpNot, 2},
    {"a value that goes down meets again in a phi", "propagate-down",
     NOT IF("%c", "") "OpStore %v %y\n", SpvOpPhi, 1},
    {"an edge that is never taken may bring anything", "replace-dead-phi-entry",
     IF("%true", "") "%p = OpPhi %uint %u %then %x %entry\n", SpvOpPhi, 0},
    {"one that may be taken may not", "replace-dead-phi-entry",
     IF("%c", "") "%p = OpPhi %uint %u %then %x %entry\n"},

    {"a tail is copied into an arm", "return-from-construct", IF("%c", "") STORE, SpvOpReturn, 1},
    {"but not a barrier", "return-from-construct", IF("%c", "") BARRIER},
    {"nor a vote", "return-from-construct", IF("%c", "") VOTE},
    {"nor a derivative in the tail", "return-from-construct", IF("%c", "") DERIVATIVE,
     .is_fragment = true},
    {"the last copy leaves OpUnreachable", "return-from-construct", IN_DEFAULT("") STORE,
     SpvOpUnreachable, 1},
    {"an arm that returns is folded, and its merge block goes", "fold-selection",
     SELECTION("%true", "OpReturn") STORE, SpvOpStore, -1},

    {"an if becomes a switch", "if-to-switch", IF("%c", STORE), SpvOpSwitch, 1},
    {"not if it breaks from an outer switch", "if-to-switch",
     IN_DEFAULT(IF("%c", "OpBranchConditional %same %end %more\n%more = OpLabel\n"))},
    {"then it joins that switch", "absorb-if-into-switch",
     IN_DEFAULT(IF("%c", "OpBranchConditional %same %end %more\n%more = OpLabel\n") STORE),
     SpvOpSelectionMerge, -1},
    {"but no vote becomes a target of fall-through", "absorb-if-into-switch",
     IN_DEFAULT(IF("%c", STORE) VOTE)},
    {"fall-through becomes a disjunction", "switch-to-ifs", SWITCH("%x", STORE, STORE),
     SpvOpLogicalOr, 1},
    {"a varying switch around a vote stays", "switch-to-ifs", SWITCH("%x", STORE, VOTE)},
    {"a uniform one need not", "switch-to-ifs", SWITCH("%u", STORE, VOTE), SpvOpLogicalOr, 1},
};

static void case_holds(void **state)
{
    const struct step_case *test = *state;
    assert_changes(one_step(test->step), module_with(test->is_fragment, test->body), test->op,
                   test->change, WITH_SOME_SEED);
}

static bool depends_on_input(const struct inst *value)
{
    if (value->op == SpvOpVariable)
        return value->words[0] == SpvStorageClassInput;
    foreach_operand (use, value)
        if (depends_on_input(use->value))
            return true;
    return false;
}

static void only_uniform_branches_divide_convergent_code(void **state)
{
    static const struct {
        const char *body;
        SpvOp op;
        bool is_convergent;
    } regions[] = {{STORE, SpvOpStore, false},
                   {BARRIER, SpvOpControlBarrier, true},
                   {"%e = OpGroupNonUniformAny %bool %3u %c", SpvOpGroupNonUniformAny, true}};
    struct spvmut *mutator = one_step("duplicate-region");
    for (size_t i = 0; i < COUNT_OF(regions); i++) {
        struct spvmut_bytes module = module_with(false, regions[i].body);
        bool varied = false;
        bool was_open = false;
        for (uint64_t seed = 0; seed < (uint64_t)SEEDS * 10; seed++) {
            struct spvmut_bytes mutant = after(mutator, module, seed);
            if (count_of_op(mutant, regions[i].op) != 2)
                continue;
            const struct inst *condition =
                operand(first_with_op(parsed(mutant), SpvOpBranchConditional), 0);
            varied |= depends_on_input(condition);
            was_open |= condition->block != NULL;
        }
        assert_true(was_open);
        assert_int_equal(varied, !regions[i].is_convergent);
    }
}

static void only_fragment_shaders_are_killed(void **state)
{
    struct spvmut *mutator = mutator_for("dead-block,end-dead-block", "8");
    for (int is_fragment = 0; is_fragment < 2; is_fragment++) {
        struct spvmut_bytes module = module_with(is_fragment, STORE);
        size_t kills = 0;
        for (uint64_t seed = 0; seed < SEEDS; seed++)
            kills += count_of_op(after(mutator, module, seed), SpvOpKill);
        assert_int_equal(kills > 0, is_fragment);
    }
}

static void uniform_values_are_told_from_others(void **state)
{
    static const struct {
        const char *makes_y;
        bool is_uniform;
    } values[] = {
        {"%y = OpIAdd %uint %u %1u\n", true},
        {"%y = OpIAdd %uint %u %x\n", false},
        {"%y = OpShiftLeftLogical %uint %u %3u\n", true},
        {"%y = OpShiftLeftLogical %uint %3u %u\n", false}, /* undefined from 32 on */
        {"%y = OpCompositeExtract %uint %half_known 1\n", false},
        {IF("%c", "") "%y = OpPhi %uint %u %then %1u %entry\n", false},
        {"OpStore %v %u\n" IF("%c", "OpStore %v %1u\n") "%y = OpLoad %uint %v\n", false},
        /* The address is uniform, but shaders can write what it points to. */
        {"%member = OpAccessChain %to_address %push %1u\n%p = OpLoad %address %member\n"
         "%y = OpLoad %uint %p Aligned 4\n",
         false},
    };
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        const char *body = joined(values[i].makes_y, "%z = OpBitCount %uint %y");
        struct inst *z = first_with_op(parsed(module_with(false, body)), SpvOpBitCount);
        if (value_is_uniform(z) != values[i].is_uniform)
            fail_msg("%s", values[i].makes_y);
    }
}

/* Folding a phi that is left with only a dead edge's value would equate that with a live one. */
static void facts_survive_the_loss_of_an_edge(void **state)
{
    struct spvmut *mutator =
        mutator_for("wrap-in-selection,duplicate-region,return-from-construct,end-dead-block,"
                    "replace-dead-phi-entry,fold-synonym,replace-with-synonym",
                    "60");
    struct spvmut_bytes module = seed_named("defined-calls.comp.spv");
    for (uint32_t seed = 0; seed < SEEDS * 5; seed++)
        assert_true(assert_refines(module, after(mutator, module, seed), seed));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_uniform_branches_divide_convergent_code),
        cmocka_unit_test(only_fragment_shaders_are_killed),
        cmocka_unit_test(uniform_values_are_told_from_others),
        cmocka_unit_test(facts_survive_the_loss_of_an_edge),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    failed += run_rows(cases, case_holds);
    return failed;
}
