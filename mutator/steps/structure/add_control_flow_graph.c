#include "mutator/steps/constants/opaque_words.h"
#include "mutator/steps/structure/random_graph.h"
#include "mutator/steps/structure/walk_code.h"
#include "mutator/steps/writing/expressions.h"
#include "mutator/steps/writing/inputs.h"
#include "mutator/steps/writing/results.h"

enum {
    FEWEST_NODES = 3,
    USUAL_NODES = 20,
    MOST_NODES = 200,
    LEAST_NODE_WORDS = 100,  /* that the budget will be asked for */
    MOST_STEPS_RUN = 1 << 13 /* by all invocations, so that the interpreter's fuel lasts */
};

static uint32_t pick_size(struct writer *w)
{
    uint32_t most = !w->at.statements && one_in(w->cx, 12) ? MOST_NODES
                    : one_in(w->cx, 2)                     ? USUAL_NODES
                                                           : USUAL_NODES / 2;
    uint32_t size = FEWEST_NODES + pick_below(w->cx, most - FEWEST_NODES + 1);
    while (size > USUAL_NODES &&
           !budget_has_room(w->cx->budget, w->module, (struct growth){size * LEAST_NODE_WORDS}))
        size /= 2;
    return size;
}

/* From a literal, an optimizer can fold the path. The writer counts on room for its own buffer. */
static struct inst *write_seed(struct writer *w, uint32_t seed)
{
    if (one_in(w->cx, 4) || !may_read_known_buffer(w->cx) ||
        (!w->inputs &&
         !profile_has_room_for(w->cx->profile, w->module, RESOURCE_UNIFORM_BUFFER, 2)))
        return constant_uint32(w->module, seed);
    return build_word_from_known_buffer(w->cx, &w->b, seed);
}

/* Some nodes compute more than the hash, and may use it. */
static void write_in_nodes(struct writer *w, const struct walk_code *code, bool diverges)
{
    struct builder after = w->b;
    for (uint32_t left = pick_below(w->cx, 4); left && writer_has_room(w); left--) {
        uint32_t node = 1 + pick_below(w->cx, code->nodes.count - 2);
        struct writer_scope scope = scope_open(w);
        w->b = builder_before(code->nodes.at[node]->last);
        w->at.repeats *= code->walk.most_steps;
        w->at.may_diverge |= diverges;
        writer_remember(w, code->hashes[node], any_value(true));
        write_computation(w);
        scope_close(w, scope);
    }
    w->b = after;
}

static bool add_control_flow_graph(struct writer *w)
{
    struct step_context *cx = w->cx;
    const struct block *site = w->site->block;
    if (!may_grow_for_good(cx))
        return false;
    /* Inside another statement, the cursor may be in a continue construct. */
    bool is_inline = !w->at.nesting && !nest_of(site)->under_continue && !one_in(cx, 3);
    struct graph graph = random_graph(w->module->scratch, &cx->random, pick_size(w), is_inline);
    struct walk_code code;
    if (!walk_code_plan(cx, &graph, nest_of(site)->depth + w->at.nesting, &code) ||
        writer_runs(w) * graph.count > MOST_STEPS_RUN)
        return false;
    growth_add(&code.growth, (struct growth){OPAQUE_WORD_WORDS, OPAQUE_WORD_IDS}, 1);
    if (!writer_may_grow(w, code.walk.most_steps, code.growth))
        return false;

    /* Invocations are sure to meet again at a merge block, but not after different returns. */
    bool diverges = is_inline && w->invocations > 1 && one_in(cx, 2);
    struct inst *index = diverges ? write_invocation_index(w) : NULL;
    struct inst *seed = write_seed(w, code.walk.seed);
    if (is_inline)
        writer_block(w);
    uint32_t words = w->module->word_count;
    struct walk_result result = walk_code_build(cx, &code, &w->b, seed, index);
    /* What the graph did not need is no share for other code. */
    w->word_limit -= code.growth.words - (w->module->word_count - words);
    if (is_inline) {
        write_in_nodes(w, &code, diverges);
    } else {
        struct function *callee = operand(result.hash, 0)->block->function;
        callee->runs = writer_runs(w) / w->invocations;
        callee->call_depth = site->function->call_depth + w->at.calls + 1;
    }
    observe(w, result.hash);
    observe(w, result.is_expected);
    struct demand known = any_value(true);
    known.is_uniform = !diverges;
    writer_remember(w, result.hash, known);
    return true;
}

const struct step step_add_control_flow_graph = {
    .summary =
        "Structurizes a random graph, and checks that a walk through it takes the known path.",
    .weight = 6,
    STATEMENT(add_control_flow_graph),
};
