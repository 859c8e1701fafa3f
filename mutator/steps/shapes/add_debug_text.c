#include "mutator/steps/shapes/debug_info.h"

static void add_source(struct step_context *cx)
{
    /* Some consumers treat other languages in ways of their own. */
    struct inst *file = debug_string(cx->module, "shader.glsl");
    struct args args = ARGS(LITERAL(SpvSourceLanguageGLSL), LITERAL(450), ID(file));
    inst_add_global(cx->module, SpvOpSource,
                    one_in(cx, 2) ? args
                                  : args_then_string(cx->module, args, "#version 450\n#line 1\n"));
}

static bool add_debug_text(struct step_context *cx, struct inst *site)
{
    static const char *const names[] = {"",       "i",         "param",   "main",
                                        "a.b[0]", "f(vf4;u1;", "\xc3\xa9"};
    static const char process[] = "client vulkan100";
    struct module *module = cx->module;
    uint32_t form = pick_below(cx, 8);
    if (form == 0 && module_is_shader(module)) {
        add_source(cx);
    } else if (form == 1 && module->version >= SPIRV_VERSION(1, 1)) {
        inst_add_string(module, SpvOpModuleProcessed, process, strlen(process));
    } else if (site->id && !annotation_names(site, "")) {
        const char *name = pick_from(cx, names);
        inst_add_global(module, SpvOpName, args_then_string(module, ARGS(ID(site)), name));
    } else {
        return false;
    }
    return true;
}

const struct step step_add_debug_text = {
    .summary = "Names a value or label, or adds OpSource or OpModuleProcessed.",
    .effect = EFFECT_GROWS,
    .weight = 1,
    .apply = add_debug_text,
};
