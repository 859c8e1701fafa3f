#include "mutator/edit/calls.h"
#include "mutator/steps/shapes/debug_info.h"

enum {
    MOST_LOOKS = 64,
    DEBUG_INFO_VERSION = 1,
    DWARF_VERSION = 4
};

/* Takes a recent unit whose source has no text, or else a new one, as the writer's scope. */
static void enter_unit(struct debug_writer *writer)
{
    struct module *module = writer->module;
    const struct use *use = writer->set->uses;
    for (uint32_t i = 0; use && i < MOST_LOOKS; i++, use = use->next) {
        struct inst *unit = use->user;
        if (debug_is(unit, DEBUG_OP(CompilationUnit)) && unit->section == SECTION_DECLARATIONS &&
            unit->word_count > 4 && operand(unit, 4)->section == SECTION_DECLARATIONS &&
            operand(unit, 4)->word_count == 3) {
            writer->source = operand(unit, 4);
            writer->scope = unit;
            return;
        }
    }
    writer->source =
        debug_write(writer, NULL, DEBUG_OP(Source), ARGS(ID(debug_string(module, "shader.glsl"))));
    struct inst *version = constant_uint32(module, DEBUG_INFO_VERSION);
    struct inst *dwarf = constant_uint32(module, DWARF_VERSION);
    struct inst *language = constant_uint32(module, SpvSourceLanguageGLSL);
    writer->scope = debug_write(writer, NULL, DEBUG_OP(CompilationUnit),
                                ARGS(ID(version), ID(dwarf), ID(writer->source), ID(language)));
}

/* The first place after the variables; NULL if that is far. */
static struct inst *start_of_code(const struct block *entry)
{
    struct inst *inst = entry->label->next;
    for (uint32_t i = 0; i < MOST_LOOKS && inst_is_prologue(inst); i++)
        inst = inst->next;
    return inst_is_prologue(inst) ? NULL : inst;
}

static bool describe_function(struct step_context *cx, struct inst *site)
{
    const struct requirement non_semantic = {0, SPIRV_VERSION(1, 6), "SPV_KHR_non_semantic_info"};
    struct module *module = cx->module;
    struct function *function = site->block->function;
    struct block *entry = function_entry(function);
    struct debug_writer writer = {module, NULL, find_void_type(function)};
    if (!entry || function->opaque || !writer.void_type || !module_is_shader(module) ||
        debug_definition_of(function) || !start_of_code(entry) || !may_require(cx, non_semantic) ||
        !may_grow(cx, entry, (struct growth){.words = 32}))
        return false;
    /* A described function counts as run once more from outside, which may double its cost. */
    bool was_external = function_is_external(function);
    if (!was_external && cost_of(module)->instructions * 3 > cx->budget->cost)
        return false;

    require(module, non_semantic);
    writer.set = import_set(module, DEBUG_SET_NAME);
    enter_unit(&writer);
    struct inst *zero = constant_uint32(module, 0);
    struct inst *name = debug_string(module, "function");
    struct inst *line = debug_pick_line(cx);
    struct inst *type =
        debug_write(&writer, NULL, DEBUG_OP(TypeFunction), ARGS(ID(zero), ID(writer.void_type)));
    struct inst *scope = debug_write(&writer, NULL, DEBUG_OP(Function),
                                     ARGS(ID(name), ID(type), ID(writer.source), ID(line), ID(zero),
                                          ID(writer.scope), ID(name), ID(zero), ID(line)));
    struct builder b = builder_after(start_of_code(entry)->prev);
    debug_write(&writer, &b, DEBUG_OP(Scope), ARGS(ID(scope)));
    debug_write(&writer, &b, DEBUG_OP(FunctionDefinition), ARGS(ID(scope), ID(site)));
    module->cost.known &= was_external;
    return true;
}

const struct step step_describe_function = {
    .summary = "Gives a function non-semantic debug information.",
    .effect = EFFECT_GROWS,
    .scope = SCOPE_GLOBAL,
    .weight = 1,
    .is_costly = true,
    .sites = site_is_function,
    .apply = describe_function,
};
