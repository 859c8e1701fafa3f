#include "mutator/steps/settings/flags.h"
#include "mutator/steps/step.h"

#include <stdio.h>

static const char *const recipes[] = {"-O", "-O", "-Os", "--legalize-hlsl"};

/* Passes that every supported release has, and that take any valid shader. */
static const char *const passes[] = {
    "--ccp",
    "--cfg-cleanup",
    "--code-sink",
    "--combine-access-chains",
    "--compact-ids",
    "--convert-local-access-chains",
    "--convert-relaxed-to-half",
    "--copy-propagate-arrays",
    "--descriptor-scalar-replacement",
    "--eliminate-dead-branches",
    "--eliminate-dead-code-aggressive",
    "--eliminate-dead-const",
    "--eliminate-dead-functions",
    "--eliminate-dead-inserts",
    "--eliminate-dead-members",
    "--eliminate-dead-variables",
    "--eliminate-insert-extract",
    "--eliminate-local-multi-store",
    "--eliminate-local-single-block",
    "--eliminate-local-single-store",
    "--fix-func-call-param",
    "--flatten-decorations",
    "--fold-spec-const-op-composite",
    "--freeze-spec-const",
    "--if-conversion",
    "--inline-entry-points-exhaustive",
    "--inline-entry-points-opaque",
    "--local-redundancy-elimination",
    "--loop-fission=2",
    "--loop-fusion=32",
    "--loop-invariant-code-motion",
    "--loop-peeling",
    "--loop-unroll",
    "--loop-unroll-partial=2",
    "--loop-unroll-partial=3",
    "--loop-unswitch",
    "--merge-blocks",
    "--merge-return",
    "--private-to-local",
    "--reduce-load-size",
    "--redundancy-elimination",
    "--relax-float-ops",
    "--remove-duplicates",
    "--remove-unused-interface-variables",
    "--scalar-replacement=100",
    "--simplify-instructions",
    "--ssa-rewrite",
    "--strength-reduction",
    "--strip-debug",
    "--strip-nonsemantic",
    "--unify-const",
    "--vector-dce",
    "--wrap-opkill",
};

/* Passes that few modules give any work, or that only later releases have. An optimizer refuses a
 * flag that it does not know, so such a mutant is not kept. */
static const char *const rare_passes[] = {
    "--amd-ext-to-khr",
    "--canonicalize-ids",
    "--convert-to-sampled-image=0:0",
    "--descriptor-array-scalar-replacement",
    "--descriptor-composite-scalar-replacement",
    "--eliminate-dead-input-components",
    "--graphics-robust-access",
    "--legalize-multidim-array",
    "--modify-maximal-reconvergence=add",
    "--replace-desc-array-access-using-var-index",
    "--resolve-binding-conflicts",
    "--set-spec-const-default-value=100:1",
    "--split-combined-image-sampler",
    "--spread-volatile-semantics",
    "--switch-descriptorset=0:1",
    "--trim-capabilities",
    "--upgrade-memory-model",
    "--workaround-1209",
};

static bool change_passes(struct step_context *cx, struct inst *site)
{
    struct spvmut_settings settings = current_settings(cx->module);
    if (one_in(cx, 3))
        snprintf(settings.opt, sizeof settings.opt, "%s", pick_from(cx, recipes));
    else
        edit_flags(cx, settings.opt, sizeof settings.opt,
                   one_in(cx, 8) ? pick_from(cx, rare_passes) : pick_from(cx, passes));
    settings_write(cx->module, &settings);
    return true;
}

const struct step step_change_passes = {
    .summary =
        "Picks a standard recipe or a single pass for spirv-opt, or edits the list of passes.",
    .effect = EFFECT_SETTINGS,
    .scope = SCOPE_MODULE,
    .weight = 10,
    .apply = change_passes,
};
