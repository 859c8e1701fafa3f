#include "mutator/steps/shapes/debug_info.h"

static bool add_debug_scope(struct step_context *cx, struct inst *site)
{
    struct debug_writer writer;
    if (!inst_is_insertion_point(site) || !debug_writer_for(site->block->function, &writer))
        return false;

    struct builder b = builder_before(site);
    if (one_in(cx, 4))
        return debug_write(&writer, &b, one_in(cx, 2) ? DEBUG_OP(NoScope) : DEBUG_OP(NoLine),
                           NO_ARGS);
    struct inst *line = debug_pick_line(cx);
    struct inst *column = constant_uint32(cx->module, 0);
    if (one_in(cx, 2))
        writer.scope = debug_write(&writer, NULL, DEBUG_OP(LexicalBlock),
                                   ARGS(ID(writer.source), ID(line), ID(column), ID(writer.scope)));
    debug_write(&writer, &b, DEBUG_OP(Scope), ARGS(ID(writer.scope)));
    return debug_write(&writer, &b, DEBUG_OP(Line),
                       ARGS(ID(writer.source), ID(line), ID(line), ID(column), ID(column)));
}

const struct step step_add_debug_scope = {
    .summary = "Starts or ends a debug scope and line in a described function.",
    .effect = EFFECT_GROWS,
    .weight = 1,
    .apply = add_debug_scope,
};
