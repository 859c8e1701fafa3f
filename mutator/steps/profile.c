#include "mutator/steps/profile.h"

#include "mutator/ir/inst.h"
#include "mutator/ir/types.h"

bool profile_parse(struct profile *profile, const char *text, struct problem *problem)
{
    profile->keeps_demands = text && !strcmp(text, "original");
    return profile->keeps_demands || !text || !*text || !strcmp(text, "any") ||
           problem_set(problem, "there is no profile '%.40s' (choose any or original)", text);
}

const char *profile_name(const struct profile *profile)
{
    return profile->keeps_demands ? "original" : "any";
}

bool module_has_capability(const struct module *module, uint32_t capability)
{
    for (const struct inst *inst = module->section_last[SECTION_CAPABILITIES];
         inst && inst->op == SpvOpCapability; inst = inst->prev)
        if (inst->words[0] == capability)
            return true;
    return false;
}

bool module_has_extension(const struct module *module, const char *name)
{
    for (const struct inst *inst = module->section_last[SECTION_EXTENSIONS];
         inst && inst->op == SpvOpExtension; inst = inst->prev)
        if (inst_string_is(inst, name))
            return true;
    return false;
}

static bool lacks_capability(const struct module *module, struct requirement requirement)
{
    return requirement.capability && !module_has_capability(module, requirement.capability);
}

static bool lacks_extension(const struct module *module, struct requirement requirement)
{
    return module->version < requirement.version &&
           !(requirement.extension && module_has_extension(module, requirement.extension));
}

bool profile_allows(const struct profile *profile, const struct module *module,
                    struct requirement requirement)
{
    if (!lacks_capability(module, requirement) && !lacks_extension(module, requirement))
        return true;
    return !profile->keeps_demands && module_is_shader(module) &&
           (requirement.extension || !lacks_extension(module, requirement));
}

void require(struct module *module, struct requirement requirement)
{
    if (lacks_extension(module, requirement))
        inst_add_string(module, SpvOpExtension, requirement.extension,
                        strlen(requirement.extension));
    if (!lacks_capability(module, requirement))
        return;
    inst_place_in_section(
        module, inst_create(module, SpvOpCapability, NULL, ARGS(LITERAL(requirement.capability))),
        SECTION_CAPABILITIES);
    uint32_t feature = feature_of_capability(requirement.capability);
    module->features |= feature;
    /* A type that could only be stored may now be computed with, as a fresh parse would find. */
    for (uint32_t i = 0; feature && i < module->globals.count; i++) {
        struct inst *inst = module->globals.at[i];
        if (inst->section == SECTION_DECLARATIONS && !op_has(inst->op, OP_HAS_TYPE) &&
            !inst_is_removed(inst))
            type_measure(module, inst);
    }
}
