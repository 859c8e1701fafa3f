#include "mutator/steps/shapes/debug_info.h"

#include "mutator/edit/remove.h"

enum {
    MOST_LOOKS = 64
};

struct inst *debug_string(struct module *module, const char *text)
{
    struct inst *inst = module->section_last[SECTION_SOURCES];
    for (uint32_t i = 0; inst && inst->section == SECTION_SOURCES && i < MOST_LOOKS;
         i++, inst = inst->prev)
        if (inst->op == SpvOpString && inst_string_is(inst, text))
            return inst;
    return inst_add_string(module, SpvOpString, text, strlen(text));
}

uint32_t debug_pick_number(struct step_context *cx)
{
    return 1 + pick_below(cx, 16);
}

struct inst *debug_pick_line(struct step_context *cx)
{
    return constant_uint32(cx->module, debug_pick_number(cx));
}

/* Steps add variables before it, so it is looked for from the function's uses. */
struct inst *debug_definition_of(const struct function *function)
{
    const struct use *use = function_definition(function)->uses;
    for (uint32_t i = 0; use && i < MOST_LOOKS; i++, use = use->next)
        if (debug_is(use->user, DEBUG_OP(FunctionDefinition)) && use_index(use) == 3)
            return use->user;
    return NULL;
}

bool debug_writer_for(const struct function *function, struct debug_writer *writer)
{
    const struct inst *definition = debug_definition_of(function);
    struct inst *scope = definition ? operand(definition, 2) : NULL;
    if (!scope || scope->block || !debug_is(scope, DEBUG_OP(Function)) || scope->word_count < 5)
        return false;
    struct inst *source = operand(scope, 4);
    *writer =
        (struct debug_writer){function->module, operand(scope, 0), scope->type, source, scope};
    return debug_is(source, DEBUG_OP(Source)) && source->word_count == 3 && !source->block &&
           scope->section == SECTION_DECLARATIONS;
}

struct inst *debug_write(const struct debug_writer *writer, struct builder *b, uint32_t number,
                         struct args args)
{
    struct args all = args_new(writer->module, 2 + args.count);
    args_add(&all, ID(writer->set));
    args_add(&all, LITERAL(number));
    for (uint32_t i = 0; i < args.count; i++)
        args_add(&all, args.at[i]);
    if (b)
        return build_args(b, SpvOpExtInst, writer->void_type, all);
    struct inst *inst = inst_create(writer->module, SpvOpExtInst, writer->void_type, all);
    inst_place_in_section(writer->module, inst, SECTION_DECLARATIONS);
    return inst;
}

static bool is_written_by_steps(const struct inst *inst)
{
    static const uint32_t numbers[] = {
        DEBUG_OP(CompilationUnit),
        DEBUG_OP(Declare),
        DEBUG_OP(Expression),
        DEBUG_OP(Function),
        DEBUG_OP(LexicalBlock),
        DEBUG_OP(FunctionDefinition),
        DEBUG_OP(Line),
        DEBUG_OP(LocalVariable),
        DEBUG_OP(NoLine),
        DEBUG_OP(NoScope),
        DEBUG_OP(Scope),
        DEBUG_OP(Source),
        DEBUG_OP(TypeBasic),
        DEBUG_OP(TypeFunction),
        DEBUG_OP(TypeVector),
        DEBUG_OP(Value),
    };
    switch (inst->op) {
    case SpvOpExtInst:
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            if (debug_is(inst, numbers[i]))
                return !debug_is(inst->next, DEBUG_OP(SourceContinued));
        return false;
    case SpvOpExtInstImport:
        return inst_string_starts(inst, DEBUG_SET_NAME);
    case SpvOpSource:
        return inst->next->op != SpvOpSourceContinued;
    default:
        return inst->op == SpvOpString || inst->op == SpvOpModuleProcessed || inst_is_line(inst);
    }
}

bool debug_is_needless(const struct inst *inst)
{
    return !inst_is_removed(inst) && inst_is_unused(inst) && is_written_by_steps(inst) &&
           !(inst->block && inst->block->function->frozen);
}

void debug_remove(struct module *module, struct inst *inst)
{
    inst_list work = {0};
    list_push(module->scratch, &work, inst);
    while (work.count) {
        inst = work.at[--work.count];
        if (!debug_is_needless(inst))
            continue;
        foreach_operand (use, inst)
            list_push(module->scratch, &work, use->value);
        remove_with_operands(module, inst);
    }
}
