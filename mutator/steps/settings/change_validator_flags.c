#include "mutator/steps/settings/flags.h"
#include "mutator/steps/step.h"

static const char *const flags[] = {
    "--target-env=spv1.0",
    "--target-env=spv1.3",
    "--target-env=spv1.4",
    "--target-env=spv1.6",
    "--target-env=vulkan1.0",
    "--target-env=vulkan1.1",
    "--target-env=vulkan1.1spv1.4",
    "--target-env=vulkan1.2",
    "--target-env=vulkan1.3",
    "--target-env=opencl1.2",
    "--target-env=opencl2.2",
    "--target-env=opengl4.5",
    "--allow-localsizeid",
    "--before-hlsl-legalization",
    "--relax-block-layout",
    "--relax-logical-pointer",
    "--relax-struct-store",
    "--scalar-block-layout",
    "--skip-block-layout",
    "--uniform-buffer-standard-layout",
    "--workgroup-scalar-block-layout",
};

static bool change_validator_flags(struct step_context *cx, struct inst *site)
{
    struct spvmut_settings settings = current_settings(cx->module);
    edit_flags(cx, settings.val, sizeof settings.val, pick_from(cx, flags));
    settings_write(cx->module, &settings);
    return true;
}

const struct step step_change_validator_flags = {
    .summary = "Edits the environment and options that fuzz-val gives the validator.",
    .effect = EFFECT_SETTINGS,
    .scope = SCOPE_MODULE,
    .weight = 3,
    .apply = change_validator_flags,
};
