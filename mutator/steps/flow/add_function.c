#include "mutator/steps/flow/branches.h"
#include "mutator/steps/flow/loop_shape.h"
#include "mutator/steps/writing/results.h"

enum {
    MOST_PARAMETERS = 4,
    MOST_CALLS = 3,
    MOST_DEPTH = 3,
};

struct callee {
    struct function *function;
    struct place arguments[MOST_PARAMETERS]; /* of the first call: values, or whole variables */
    uint32_t count;
    struct inst *result_type; /* NULL for void */
    struct demand result;
};

static bool is_aliased(const struct inst *pointer)
{
    return annotation_of_kind(pointer, SpvDecorationAliased) != NULL;
}

static bool is_passed(const struct callee *callee, const struct inst *pointer)
{
    for (uint32_t i = 0; i < callee->count; i++)
        if (callee->arguments[i].home == pointer)
            return true;
    return false;
}

/* A consumer may assume that two pointers differ unless both are Aliased. So a variable is reached
 * in two ways only with that decoration, which the parameters take on. */
static struct place write_pointer_argument(struct writer *w, const struct callee *callee)
{
    struct place place = {0};
    if (w->places.count && !one_in(w->cx, 3))
        place = w->places.at[pick_below(w->cx, w->places.count)];
    struct inst *home = place.home;
    if (!home || place.is_read_only || !type_is_private_pointer(home->type) ||
        !type_is_plain(place_type(&place)) ||
        (home->op != SpvOpVariable && home->op != SpvOpFunctionParameter) ||
        (is_passed(callee, home) && !is_aliased(home))) {
        struct inst *type = pick_type(w);
        place = write_variable(w, type, any_value(one_in(w->cx, 2)));
        place_add(w, place);
    }
    if (!place.home->block && !is_aliased(place.home) && one_in(w->cx, 2))
        add_decoration(w->module, place.home, SpvDecorationAliased);
    return place;
}

static struct inst *write_value_argument(struct writer *w, struct inst *type, struct demand demand)
{
    return write_value(w, type, demand, pick_below(w->cx, DEPTH_OPERATION + 1));
}

static void write_first_arguments(struct writer *w, struct callee *callee)
{
    uint32_t count = pick_below(w->cx, MOST_PARAMETERS + 1);
    for (; callee->count < count && writer_has_room(w); callee->count++) {
        struct place argument = {.holds = any_value(!one_in(w->cx, 3))};
        if (one_in(w->cx, 3))
            argument = write_pointer_argument(w, callee);
        else
            argument.home = write_value_argument(w, pick_type(w), argument.holds);
        callee->arguments[callee->count] = argument;
    }
}

/* Moves the cursor into it, where the scope is the parameters and the global places. */
static void open_function(struct writer *w, struct callee *callee)
{
    static const uint32_t controls[] = {0, 0, 0, SpvFunctionControlInlineMask,
                                        SpvFunctionControlDontInlineMask};
    struct module *module = w->module;
    struct args signature = args_new(module, 1 + callee->count);
    args_add(&signature, ID(callee->result_type ? callee->result_type
                                                : intern(module, SpvOpTypeVoid, NULL, NO_ARGS)));
    for (uint32_t i = 0; i < callee->count; i++)
        args_add(&signature, ID(callee->arguments[i].home->type));
    callee->function = build_function(&w->b, intern(module, SpvOpTypeFunction, NULL, signature));
    function_definition(callee->function)->words[0] = pick_from(w->cx, controls);

    const struct place *outer = w->places.at;
    uint32_t outer_count = w->places.count;
    memset(&w->places, 0, sizeof w->places);
    memset(&w->values, 0, sizeof w->values);
    for (uint32_t i = 0; i < outer_count; i++)
        if (outer[i].home->op == SpvOpVariable && !outer[i].home->block &&
            (!is_passed(callee, outer[i].home) || is_aliased(outer[i].home)))
            place_add(w, outer[i]);
    for (uint32_t i = 0; i < callee->count; i++) {
        struct place place = callee->arguments[i];
        place.home = build_args(&w->b, SpvOpFunctionParameter, place.home->type, NO_ARGS);
        if (is_aliased(callee->arguments[i].home))
            add_decoration(module, place.home, SpvDecorationAliased);
        if (place_is_in_memory(&place) || one_in(w->cx, 2))
            place_add(w, place);
        else
            writer_remember(w, place.home, place.holds);
    }
    writer_start_block(w, writer_new_label(w));
}

static void write_callee(struct writer *w, struct callee *callee, uint32_t calls)
{
    const struct writer caller = *w;
    open_function(w, callee);
    w->at.calls++;
    w->at.repeats *= calls;
    w->at.is_straight = false;
    callee->function->runs = writer_runs(w) / w->invocations;
    callee->function->call_depth = w->site->block->function->call_depth + w->at.calls;
    flow_pick_divergence(w);
    struct join returns = {.may_diverge = w->at.may_diverge};
    w->at.exits = (struct exits){{[EXIT_RETURN] = &returns}, callee->result_type, callee->result};

    writer_make_room(w, 150);
    flow_write_body(w);
    /* No caller sees what became of a value parameter. */
    for (uint32_t i = 0; i < w->places.count && writer_has_room(w); i++)
        if (!place_is_in_memory(&w->places.at[i]) && (!callee->result_type || one_in(w->cx, 3)))
            observe_place(w, w->places.at[i]);
    flow_write_return(w);

    w->b = caller.b;
    w->at = caller.at;
    w->values = caller.values;
    w->places = caller.places;
}

static void write_call(struct writer *w, const struct callee *callee, bool is_first)
{
    struct inst *definition = function_definition(callee->function);
    struct args call = args_new(w->module, 1 + callee->count);
    args_add(&call, ID(definition));
    for (uint32_t i = 0; i < callee->count; i++) {
        struct place argument = callee->arguments[i];
        struct inst *type = place_type(&argument);
        if (!is_first && !place_is_in_memory(&argument) && !one_in(w->cx, 4)) {
            argument.home = write_value_argument(w, type, argument.holds);
        } else if (!is_first && type_points_into(argument.home->type, SpvStorageClassFunction) &&
                   writer_has_room(w) && one_in(w->cx, 2)) {
            argument.home = build_local_variable(&w->b, argument.home->type);
            build_store(&w->b, argument.home, write_value_argument(w, type, argument.holds));
            place_add(w, argument);
        }
        args_add(&call, ID(argument.home));
    }
    struct inst *result = build_args(&w->b, SpvOpFunctionCall, definition->type, call);
    if (callee->result_type)
        observe(w, writer_remember(w, result, callee->result));
}

static bool add_function(struct writer *w)
{
    uint32_t calls = loop_shape_most_steps(w) >= MOST_CALLS ? 1 + pick_below(w->cx, MOST_CALLS) : 1;
    if (w->at.calls >= MOST_DEPTH ||
        !writer_may_grow(w, calls, (struct growth){.words = 30, .blocks = 1, .calls = 1}))
        return false;
    struct writer_scope scope = scope_open(w);
    struct callee callee = {.result = any_value(one_in(w->cx, 2))};
    write_first_arguments(w, &callee);
    callee.result_type = one_in(w->cx, 4) ? NULL : pick_type(w);
    write_callee(w, &callee, calls);
    write_call(w, &callee, true);
    for (uint32_t i = 1; i < calls; i++) {
        writer_make_room(w, 60);
        if (one_in(w->cx, 3))
            write_jumping_statements(w, 1);
        if (writer_has_room(w) || callee.count < 2)
            write_call(w, &callee, false);
    }
    registers_close(w, scope);
    return true;
}

const struct step step_add_function = {
    .summary = "Adds a function with value and pointer parameters, and one or more calls to it.",
    .weight = 15,
    STATEMENT(add_function),
};
