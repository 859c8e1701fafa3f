// SPIRV-Tools 2023.1 has no C interface to the optimizer.
#include "harnesses/targets/spirv_tools.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <spirv-tools/optimizer.hpp>
#include <sstream>

static bool register_passes(spvtools::Optimizer &optimizer, const char *flags)
{
    optimizer.SetMessageConsumer([](auto...) {});
    std::istringstream list(flags);
    for (std::string flag; std::getline(list, flag, ',');)
        if (!optimizer.RegisterPassFromFlag(flag))
            return false;
    return true;
}

bool optimizer_knows_flags(const char *flags)
{
    spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_0);
    return register_passes(optimizer, flags);
}

char *optimizer_pass_names(const char *flags)
{
    spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_0);
    register_passes(optimizer, flags);
    std::string names;
    for (const char *name : optimizer.GetPassNames())
        names.append(name).append(",");
    return strdup(names.c_str());
}

bool optimize(struct words module, const char *env, const char *flags, struct words *optimized)
{
    spv_target_env target = SPV_ENV_UNIVERSAL_1_0;
    if (!spvParseTargetEnv(env, &target))
        return false;
    spvtools::Optimizer optimizer(target);
    if (!register_passes(optimizer, flags))
        return false;

    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    std::vector<uint32_t> output;
    if (!optimizer.Run(module.at, module.count, &output, options))
        return false;
    optimized->count = output.size();
    optimized->at = static_cast<uint32_t *>(std::calloc(output.size() + 1, sizeof(uint32_t)));
    if (!optimized->at)
        return false;
    std::copy(output.begin(), output.end(), optimized->at);
    return true;
}
