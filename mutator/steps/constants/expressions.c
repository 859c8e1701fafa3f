#include "mutator/steps/constants/expressions.h"

#include "mutator/steps/constants/opaque_words.h"

struct expression {
    struct step_context *cx;
    struct builder *b;
    struct disguise disguise;
    bool is_spec;
};

struct use *pick_literal_operand(struct step_context *cx, struct inst *site)
{
    for (int tries = 0; tries < 3; tries++) {
        struct use *use = pick_operand(cx, site, NULL);
        if (!use || constant_is_literal(use->value))
            return use;
    }
    return NULL;
}

struct growth disguise_growth(struct disguise disguise, uint32_t plain_size)
{
    /* The free amount covers the types, the first operation and the way to an opaque word. */
    enum {
        PART_WORDS = 12,
        PART_IDS = 3,
        OPERATION_WORDS = 40,
        OPERATION_IDS = 8,
    };
    uint32_t operations = disguise.operations ? disguise.operations - 1 : 0;
    bool is_opaque = disguise.source >= DISGUISE_KNOWN_BUFFER;
    return (struct growth){
        .words = (plain_size - 1) * PART_WORDS + operations * OPERATION_WORDS +
                 is_opaque * OPAQUE_WORD_WORDS,
        .ids =
            (plain_size - 1) * PART_IDS + operations * OPERATION_IDS + is_opaque * OPAQUE_WORD_IDS,
    };
}

struct inst *declare_spec_op(struct module *module, SpvOp op, struct inst *type, struct args args)
{
    if (op == SpvOpCompositeConstruct)
        return declare_anew(module, SpvOpSpecConstantComposite, type, args);
    struct args nested = args_new(module, args.count + 1);
    args_add(&nested, LITERAL(op));
    for (uint32_t i = 0; i < args.count; i++)
        args_add(&nested, args.at[i]);
    return declare_anew(module, SpvOpSpecConstantOp, type, nested);
}

static struct inst *build_operation(struct expression *e, SpvOp op, struct inst *type,
                                    struct args args)
{
    return e->is_spec ? declare_spec_op(e->cx->module, op, type, args)
                      : build_args(e->b, op, type, args);
}

struct inst *declare_spec_like(struct module *module, struct inst *constant)
{
    SpvOp op = constant->op == SpvOpConstant       ? SpvOpSpecConstant
               : constant->op == SpvOpConstantTrue ? SpvOpSpecConstantTrue
                                                   : SpvOpSpecConstantFalse;
    return declare_anew(module, op, constant->type, args_of(module, constant, 0));
}

/* With no SpecId, nobody can give it another value. */
static struct inst *declare_fixed_spec(struct module *module, struct inst *constant)
{
    struct inst *spec = declare_spec_like(module, constant);
    facts_record_equal(module, constant, spec);
    return spec;
}

static struct inst *build_leaf(struct expression *e, struct term term, bool is_marked)
{
    struct step_context *cx = e->cx;
    if (is_marked && e->disguise.source == DISGUISE_KNOWN_BUFFER)
        return build_word_from_known_buffer(cx, e->b, (uint32_t)term.bits);
    if (is_marked && e->disguise.source == DISGUISE_BUILT_IN)
        return build_word_from_built_in(cx, e->b, e->disguise.built_in, (uint32_t)term.bits);
    struct inst *constant = constant_splat(cx->module, term.type, term.bits);
    if (e->is_spec && (is_marked || one_in(cx, 4)))
        return declare_fixed_spec(cx->module, constant);
    struct inst *synonym = pick_synonym(cx, e->b, constant);
    return e->is_spec && synonym->block ? constant : synonym;
}

/* The marked leaf, at the end of the first operands, is the one that comes from the source. */
static struct inst *build_term(struct expression *e, struct term term, uint32_t operations,
                               bool is_marked)
{
    bool needs_word = is_marked && e->disguise.source >= DISGUISE_KNOWN_BUFFER &&
                      term.type != type_uint32(e->cx->module);
    if (!operations && !needs_word)
        return build_leaf(e, term, is_marked);
    struct equation equation = operations ? pick_equation(e->cx, term, e->is_spec)
                                          : pick_equation_toward_word(e->cx, term);
    operations -= operations > 0;
    struct args args = args_new(e->cx->module, COUNT_OF(equation.operands));
    for (uint32_t i = 0; i < COUNT_OF(equation.operands) && equation.operands[i].type; i++) {
        bool is_last = i + 1 == COUNT_OF(equation.operands) || !equation.operands[i + 1].type;
        uint32_t share = is_last ? operations : pick_below(e->cx, operations + 1);
        operations -= share;
        args_add(&args, ID(build_term(e, equation.operands[i], share, is_marked && i == 0)));
    }
    return build_operation(e, equation.op, term.type, args);
}

static struct inst *build_part(struct expression *e, struct inst *constant)
{
    struct inst *type = constant->type;
    if (type_is_scalar(type))
        return build_term(e, (struct term){type, literal_bits(constant)}, e->disguise.operations,
                          true);
    struct args members = literal_members(e->cx->module, constant);
    uint32_t index = pick_below(e->cx, members.count);
    members.at[index] = ID(build_part(e, members.at[index].value));
    if (!one_in(e->cx, 3))
        return build_operation(e, SpvOpCompositeConstruct, type, members);
    return build_operation(e, SpvOpCompositeInsert, type,
                           ARGS(members.at[index], ID(constant), LITERAL(index)));
}

struct inst *build_disguised(struct step_context *cx, struct builder *b, struct disguise disguise,
                             struct inst *constant)
{
    struct expression e = {cx, b, disguise, disguise.source == DISGUISE_SPEC_CONSTANTS};
    return build_part(&e, constant);
}

bool route_to_equal_constant(struct step_context *cx, struct use *use, struct inst *constant)
{
    /* Steps read a known value from the original, so that must be the scalar that spells it out. */
    bool leads = type_is_scalar(constant->type) && use->value->op == SpvOpConstantNull &&
                 constant_is_literal(constant) && constant->op != SpvOpConstantNull;
    struct inst *first = leads ? constant : use->value;
    /* Of two global values that both have a set, the second argument's stays in front. */
    facts_record_equal(cx->module, first, first);
    facts_record_equal(cx->module, leads ? use->value : constant, first);
    use_replace(use, constant);
    return true;
}

bool route_constant_through(struct step_context *cx, struct inst *site, struct disguise disguise)
{
    struct use *use = pick_literal_operand(cx, site);
    if (!use ||
        !may_grow(cx, use_block(use), disguise_growth(disguise, use->value->type->plain_size)))
        return false;
    struct builder b = builder_before_use(use);
    struct inst *disguised = build_disguised(cx, &b, disguise, use->value);
    /* A bare leaf is in the set of the constant that spells it out, which this may not be. */
    if (disguised->synonyms)
        route_to_equal_constant(cx, use, original_of(disguised));
    return route_use(cx, use, disguised);
}
