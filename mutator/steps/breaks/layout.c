/* Breaks the order of a module's parts, and what it may declare of itself. */
#include "mutator/steps/breaks/rule.h"

static bool section_order(struct step_context *cx, struct inst *site)
{
    if (!cx->module->section_last[SECTION_DECLARATIONS])
        return false;
    rule_move_last(cx->module, site);
    return true;
}
RULE(section_order, SCOPE_GLOBAL, "Puts a name, decoration or mode after the types (2.4).",
     SpvOpName, SpvOpMemberName, SpvOpDecorate, SpvOpMemberDecorate, SpvOpExecutionMode);

static bool second_memory_model(struct step_context *cx, struct inst *site)
{
    inst_add_global(cx->module, site->op, args_of(cx->module, site, 0));
    return true;
}
RULE(second_memory_model, SCOPE_GLOBAL, "Repeats the single OpMemoryModel (2.4).",
     SpvOpMemoryModel);

static bool declaration_in_function(struct step_context *cx, struct inst *site)
{
    struct builder b = builder_before(site);
    struct inst *type = pick_scalar_type(cx);
    if (one_in(cx, 2))
        build(&b, SpvOpTypeStruct, NULL, ID(type));
    else
        build_args(&b, SpvOpConstantNull, type, NO_ARGS);
    return true;
}
RULE_AT(declaration_in_function, SCOPE_BODY, "Declares a type or constant in a block (2.4).",
        inst_is_insertion_point);

static bool code_outside_function(struct step_context *cx, struct inst *site)
{
    declare_anew(cx->module, SpvOpCopyObject, site->type, ARGS(ID(site)));
    return true;
}
RULE(code_outside_function, SCOPE_GLOBAL, "Computes among the declarations (2.4).", SpvOpConstant,
     SpvOpConstantComposite, SpvOpConstantTrue, SpvOpConstantFalse);

static bool late_variable(struct step_context *cx, struct inst *site)
{
    struct builder b = builder_before(site);
    if (site->block == function_entry(site->block->function))
        rule_build_filler(cx, &b, NULL);
    struct inst *pointer = type_pointer(cx->module, SpvStorageClassFunction, pick_scalar_type(cx));
    build(&b, SpvOpVariable, pointer, LITERAL(SpvStorageClassFunction));
    return true;
}
RULE_AT(late_variable, SCOPE_BODY, "Declares a variable after a function's start (2.4).",
        inst_is_insertion_point);

static bool late_phi(struct step_context *cx, struct inst *site)
{
    struct builder b = builder_after(site->prev);
    rule_build_filler(cx, &b, NULL);
    return true;
}
RULE(late_phi, SCOPE_BODY, "Puts code before a phi (OpPhi).", SpvOpPhi);

static bool missing_terminator(struct step_context *cx, struct inst *site)
{
    inst_remove(cx->module, site);
    return true;
}
RULE(missing_terminator, SCOPE_BODY, "Leaves a block without its last instruction (2.2.5).",
     SpvOpReturn, SpvOpReturnValue, SpvOpKill, SpvOpUnreachable);

static bool code_between_blocks(struct step_context *cx, struct inst *site)
{
    struct builder b = builder_after(site);
    rule_build_filler(cx, &b, NULL);
    return true;
}
RULE_AT(code_between_blocks, SCOPE_BODY, "Puts code after a block's end (2.4).", site_ends_block);

static bool code_after_merge(struct step_context *cx, struct inst *site)
{
    return code_between_blocks(cx, site);
}
RULE(code_after_merge, SCOPE_BODY, "Parts a merge instruction from its branch (OpLoopMerge).",
     SpvOpLoopMerge, SpvOpSelectionMerge);

static bool id_past_bound(struct step_context *cx, struct inst *site)
{
    struct builder b = builder_before(site);
    cx->module->bound = rule_build_filler(cx, &b, NULL)->id;
    return true;
}
RULE_AT(id_past_bound, SCOPE_BODY, "Defines an id that equals the bound (2.3).",
        inst_is_insertion_point);

static bool id_defined_twice(struct step_context *cx, struct inst *site)
{
    if (!site->id)
        return false;
    rule_build_twin(site, site->type, args_of(cx->module, site, 0))->words[-1] = site->id;
    return true;
}
RULE_AT(id_defined_twice, SCOPE_BODY, "Defines an id a second time (2.16.1).", site_is_pure);

static bool id_never_defined(struct step_context *cx, struct inst *site)
{
    struct use *use = pick_operand(cx, site, NULL);
    if (!use)
        return false;
    site->words[use_index(use)] = cx->module->bound++;
    return true;
}
RULE_AT(id_never_defined, SCOPE_BODY, "Uses an id that nothing defines (2.16.1).", site_is_pure);

static bool forward_reference(struct step_context *cx, struct inst *site)
{
    if (!site->operand_count)
        return false;
    struct inst *part = operand(site, site->operand_count - 1U);
    if (!part || part->op != SpvOpConstant || part->section != SECTION_DECLARATIONS ||
        part == cx->module->section_last[SECTION_DECLARATIONS])
        return false;
    rule_move_last(cx->module, part);
    return true;
}
RULE(forward_reference, SCOPE_GLOBAL, "Declares a constant after a declaration that uses it (2.4).",
     SpvOpConstantComposite, SpvOpTypeArray);

static bool missing_capability(struct step_context *cx, struct inst *site)
{
    bool is_float = one_in(cx, 2);
    SpvOp op = is_float ? SpvOpTypeFloat : SpvOpTypeInt;
    /* Another capability may imply the one that the type needs. */
    if (module_has_capability(cx->module, is_float ? SpvCapabilityFloat64 : SpvCapabilityInt64) ||
        module_has_capability(cx->module, SpvCapabilityInt64Atomics))
        return false;
    struct args args = ARGS(LITERAL(64), LITERAL(pick_below(cx, 2)));
    args.count -= is_float;
    declare_anew(cx->module, op, NULL, args);
    return true;
}
RULE_AT(missing_capability, SCOPE_MODULE, "Declares a 64-bit type without its capability (2.16.1).",
        NULL);

static bool wrong_version(struct step_context *cx, struct inst *site)
{
    struct module *module = cx->module;
    if (module->version == SPIRV_VERSION(1, 0)) {
        inst_add_string(module, SpvOpModuleProcessed, "", 0);
        return true;
    }
    if (module->version < SPIRV_VERSION(1, 4) || !module_is_shader(module))
        return false;
    struct inst *member = type_uint32(module);
    add_decoration(module, declare_anew(module, SpvOpTypeStruct, NULL, ARGS(ID(member))),
                   SpvDecorationBufferBlock);
    return true;
}
RULE_AT(wrong_version, SCOPE_MODULE, "Uses what the module's version lacks or has dropped (2.22).",
        NULL);
