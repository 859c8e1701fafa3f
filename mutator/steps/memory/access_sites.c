#include "mutator/steps/memory/access_sites.h"

bool memory_site_is_access(const struct inst *inst)
{
    return inst->op == SpvOpLoad || inst->op == SpvOpStore;
}

bool memory_site_is_variable(const struct inst *inst)
{
    return inst->op == SpvOpVariable;
}
