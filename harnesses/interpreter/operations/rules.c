#include "harnesses/interpreter/operations/rules.h"

static void unsupported(struct machine *m, const struct instruction *ins)
{
    stop(m, STATUS_UNSUPPORTED, "the interpreter does not know this instruction or its type");
}

const struct rule *rule_of(uint32_t op)
{
    static const struct rule *const families[] = {
        atomic_rules,         composite_rules, control_rules,      conversion_rules,
        float_rules,          geometry_rules,  image_rules,        integer_rules,
        load_and_store_rules, pointer_rules,   wide_integer_rules, subgroup_rules};
    static const struct rule no_rule = {unsupported};
    static const struct rule *rules[ALL_OPS];
    for (size_t i = 0; !rules[SpvOpNop] && i < COUNT_OF(families); i++)
        for (const struct rule *rule = families[i]; rule->execute; rule++)
            for (const uint16_t *listed = rule->ops; *listed; listed++)
                rules[*listed] = rule;
    rules[SpvOpNop] = &no_rule;
    return rules[op] ? rules[op] : &no_rule;
}

bool is_constant_operation(uint32_t op)
{
    return op < CORE_OPS &&
           (rule_of(op)->traits == RULE_COMPUTES || op == SpvOpSelect || op == SpvOpVectorShuffle ||
            op == SpvOpCompositeExtract || op == SpvOpCompositeInsert);
}
