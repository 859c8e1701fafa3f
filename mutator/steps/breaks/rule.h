/* What the steps that break a rule share. See docs/validator.md.
 *
 * A break is the last edit of a call, so it need keep no analysis or fact current, and it may look
 * at the whole module. It must be sure that the specification forbids the result. */
#pragma once

#include "mutator/steps/step.h"

/* Defines step_break_NAME from the function NAME. The opcodes of its sites come last. */
#define RULE(name, site_scope, text, ...)                                                          \
    static bool name##_site(const struct inst *inst)                                               \
    {                                                                                              \
        static const uint16_t ops[] = {__VA_ARGS__};                                               \
        return rule_op_is_among(inst->op, ops, COUNT_OF(ops));                                     \
    }                                                                                              \
    RULE_AT(name, site_scope, text, name##_site)

/* The same with a test for its sites. */
#define RULE_AT(name, site_scope, text, site_test)                                                 \
    const struct step step_break_##name = {.summary = (text),                                      \
                                           .level = LEVEL_NEAR_VALID,                              \
                                           .effect = EFFECT_BREAKS,                                \
                                           .scope = (site_scope),                                  \
                                           .weight = 1,                                            \
                                           .sites = (site_test),                                   \
                                           .apply = (name)}

bool rule_op_is_among(uint32_t op, const uint16_t *ops, size_t count);

/* A 32-bit scalar type, or the boolean one. */
struct inst *rule_scalar_type(struct module *module, SpvOp op);
/* For a plain type: a scalar or vector type that is made of another of bool, integer and float. */
struct inst *rule_other_type(struct step_context *cx, struct inst *type);
/* Puts a value of such a type in an operand's place, if it has a plain value. */
bool rule_mistype_operand(struct step_context *cx, struct inst *site, uint32_t index);

/* Adds a copy of a constant: an instruction that is valid wherever code is. */
struct inst *rule_build_filler(struct step_context *cx, struct builder *b, struct inst *type);
/* Adds an unused twin after an instruction, so that the users of the first stay valid. */
struct inst *rule_build_twin(struct inst *site, struct inst *type, struct args args);
/* Moves a global instruction behind all declarations. */
void rule_move_last(struct module *module, struct inst *inst);

/* The module's only entry point, if it has this model. */
struct inst *rule_entry_point(const struct module *module, SpvExecutionModel model);
bool rule_is_in_entry_point(const struct inst *inst);
/* The global variable that a load, store or access chain of the only entry point names, or NULL. */
struct inst *rule_variable_used_by(const struct inst *site);
/* An OpMemberDecorate, or NULL. */
struct inst *rule_member_decoration(const struct inst *type, uint32_t member,
                                    SpvDecoration decoration);
/* Removes a decoration or execution mode, with any that repeat it. False if it is NULL. */
bool rule_remove_note(struct step_context *cx, struct inst *note);

typedef bool rule_function(struct step_context *cx, struct inst *site);

/* Applies the function if the module is for Vulkan. If it names no environment it then gets one,
 * since a universal one would accept it. */
bool rule_apply_for_vulkan(struct step_context *cx, struct inst *site, rule_function *apply);

/* As RULE, for a rule of Vulkan. */
#define VULKAN_RULE(name, site_scope, text, ...)                                                   \
    static bool vulkan_##name(struct step_context *cx, struct inst *site)                          \
    {                                                                                              \
        return rule_apply_for_vulkan(cx, site, name);                                              \
    }                                                                                              \
    RULE(vulkan_##name, site_scope, text, __VA_ARGS__)

#define ACCESS_OPS SpvOpLoad, SpvOpStore, SpvOpAccessChain, SpvOpInBoundsAccessChain
