/* Adds a type, constant or variable that may not be, in the image of one that the module has. */
#include "mutator/steps/breaks/rule.h"

static bool declare_type(struct step_context *cx, SpvOp op, struct args args)
{
    return declare_anew(cx->module, op, NULL, args);
}

static bool duplicate_type(struct step_context *cx, struct inst *site)
{
    return !module_has_extension(cx->module, "SPV_VALIDATOR_ignore_type_decl_unique") &&
           declare_type(cx, site->op, args_of(cx->module, site, 0));
}
RULE(duplicate_type, SCOPE_GLOBAL, "Repeats a type that is no aggregate or pointer (2.8).",
     SpvOpTypeVoid, SpvOpTypeBool, SpvOpTypeInt, SpvOpTypeFloat, SpvOpTypeVector, SpvOpTypeMatrix,
     SpvOpTypeFunction, SpvOpTypeImage, SpvOpTypeSampler, SpvOpTypeSampledImage);

static bool integer_signedness(struct step_context *cx, struct inst *site)
{
    static const uint32_t values[] = {2, 3, 0x80000000, UINT32_MAX};
    return declare_type(cx, site->op,
                        ARGS(LITERAL(site->words[0]), LITERAL(pick_from(cx, values))));
}
RULE(integer_signedness, SCOPE_GLOBAL, "Gives an integer a signedness past 1 (OpTypeInt).",
     SpvOpTypeInt);

static bool vector_size(struct step_context *cx, struct inst *site)
{
    static const uint32_t sizes[] = {0, 1, 5, 7, 17, UINT32_MAX};
    /* Several extensions lift the limit. */
    return !cx->module->section_last[SECTION_EXTENSIONS] &&
           declare_type(cx, SpvOpTypeVector, ARGS(ID(site), LITERAL(pick_from(cx, sizes))));
}
RULE(vector_size, SCOPE_GLOBAL, "Gives a vector a number of components that none has (2.16.1).",
     SpvOpTypeBool, SpvOpTypeInt, SpvOpTypeFloat);

static bool vector_component(struct step_context *cx, struct inst *site)
{
    return declare_type(cx, SpvOpTypeVector, ARGS(ID(site), LITERAL(2 + pick_below(cx, 3))));
}
RULE(vector_component, SCOPE_GLOBAL, "Makes a vector of what is no scalar (OpTypeVector).",
     SpvOpTypeVoid, SpvOpTypeVector, SpvOpTypeMatrix, SpvOpTypeArray, SpvOpTypeStruct);

static bool matrix_column(struct step_context *cx, struct inst *site)
{
    return module_is_shader(cx->module) && type_is_plain(site) &&
           !(type_is_vector(site) && type_is_made_of(site, SpvOpTypeFloat)) &&
           declare_type(cx, SpvOpTypeMatrix, ARGS(ID(site), LITERAL(2 + pick_below(cx, 3))));
}
RULE(matrix_column, SCOPE_GLOBAL, "Makes a matrix of what is no vector of floats (2.16.1).",
     SpvOpTypeVector, SpvOpTypeFloat, SpvOpTypeArray);

static bool matrix_size(struct step_context *cx, struct inst *site)
{
    static const uint32_t sizes[] = {0, 1, 5, 8};
    return module_is_shader(cx->module) && type_is_made_of(site, SpvOpTypeFloat) &&
           declare_type(cx, SpvOpTypeMatrix, ARGS(ID(site), LITERAL(pick_from(cx, sizes))));
}
RULE(matrix_size, SCOPE_GLOBAL, "Gives a matrix other than 2, 3 or 4 columns (2.16.1).",
     SpvOpTypeVector);

static bool array_length(struct step_context *cx, struct inst *site)
{
    if (!type_is_plain(site))
        return false;
    struct module *module = cx->module;
    struct inst *type = intern(module, SpvOpTypeInt, NULL, ARGS(LITERAL(32), LITERAL(1)));
    uint32_t bits = 0 - pick_below(cx, 3);
    struct inst *length =
        one_in(cx, 4) ? constant_null(module, type) : constant_splat(module, type, bits);
    return declare_type(cx, SpvOpTypeArray, ARGS(ID(site), ID(length)));
}
RULE(array_length, SCOPE_GLOBAL, "Gives an array a length below 1 (OpTypeArray).", SpvOpTypeInt,
     SpvOpTypeFloat, SpvOpTypeVector, SpvOpTypeStruct, SpvOpTypeArray);

static bool void_parameter(struct step_context *cx, struct inst *site)
{
    struct args args = args_of(cx->module, site, 1);
    args_add(&args, ID(intern(cx->module, SpvOpTypeVoid, NULL, NO_ARGS)));
    return declare_type(cx, site->op, args);
}
RULE(void_parameter, SCOPE_GLOBAL, "Gives a function type a void parameter (OpTypeFunction).",
     SpvOpTypeFunction);

static bool boolean_constant_type(struct step_context *cx, struct inst *site)
{
    static const SpvOp ops[] = {SpvOpConstantTrue, SpvOpConstantFalse, SpvOpSpecConstantTrue,
                                SpvOpSpecConstantFalse};
    return type_is_plain(site) && declare_anew(cx->module, pick_from(cx, ops), site, NO_ARGS);
}
RULE(boolean_constant_type, SCOPE_GLOBAL,
     "Declares true or false of a type that is no boolean scalar (OpConstantTrue).", SpvOpTypeInt,
     SpvOpTypeFloat, SpvOpTypeVector);

static bool constituent_count(struct step_context *cx, struct inst *site)
{
    if (!type_is_plain(site->type) || site->word_count < 2 ||
        site->word_count != type_member_count(site->type))
        return false;
    struct args args = args_of(cx->module, site, 1);
    if (one_in(cx, 2))
        args.count--;
    else
        args_add(&args, args.at[args.count - 1]);
    return declare_anew(cx->module, site->op, site->type, args);
}
RULE(constituent_count, SCOPE_GLOBAL,
     "Gives a constant a member too few or too many (OpConstantComposite).", SpvOpConstantComposite,
     SpvOpSpecConstantComposite);

static bool constituent_type(struct step_context *cx, struct inst *site)
{
    if (!type_is_plain(site->type) || !site->word_count ||
        site->word_count != type_member_count(site->type))
        return false;
    struct args args = args_of(cx->module, site, 0);
    uint32_t index = pick_below(cx, args.count);
    args.at[index] = ID(pick_constant(cx, rule_other_type(cx, type_member(site->type, index))));
    return declare_anew(cx->module, site->op, site->type, args);
}
RULE(constituent_type, SCOPE_GLOBAL,
     "Gives a constant a member of another type (OpConstantComposite).", SpvOpConstantComposite,
     SpvOpSpecConstantComposite);

static bool variable_storage_class(struct step_context *cx, struct inst *site)
{
    struct inst *pointee = type_pointee(site->type);
    if (!pointee || !type_is_plain(pointee) || !module_is_shader(cx->module))
        return false;
    SpvStorageClass storage = one_in(cx, 2) ? SpvStorageClassPrivate : SpvStorageClassWorkgroup;
    return rule_build_twin(site, type_pointer(cx->module, storage, pointee),
                           ARGS(LITERAL(SpvStorageClassFunction)));
}
RULE(variable_storage_class, SCOPE_BODY,
     "Gives a variable another storage class than its type has (OpVariable).", SpvOpVariable);

static bool initializer_type(struct step_context *cx, struct inst *site)
{
    struct inst *pointee = type_pointee(site->type);
    if (!pointee || !type_is_plain(pointee))
        return false;
    struct inst *value = pick_constant(cx, rule_other_type(cx, pointee));
    inst_rewrite(cx->module, site, site->op, ARGS(LITERAL(site->words[0]), ID(value)));
    return true;
}
RULE(initializer_type, SCOPE_BODY, "Initializes a variable with another type (OpVariable).",
     SpvOpVariable);

static bool parameter_count(struct step_context *cx, struct inst *site)
{
    struct builder b = builder_after(site->block->last);
    return build_args(&b, SpvOpFunctionParameter, pick_scalar_type(cx), NO_ARGS);
}
RULE(parameter_count, SCOPE_GLOBAL,
     "Gives a function a parameter that its type lacks (OpFunctionParameter).", SpvOpFunction);
