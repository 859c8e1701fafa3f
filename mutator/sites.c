#include "mutator/sites.h"

/* What can shrink is rare, and its checks fail early. */
enum {
    TRIES = 8,
    SHRINKING_TRIES = 48
};

static bool is_site(const struct step *step, const struct inst *inst)
{
    return !inst_is_removed(inst) && (!step->sites || step->sites(inst));
}

static inst_list *sites_for(struct module *module, site_indexes *indexes, const struct step *step)
{
    const inst_list *source = step->scope == SCOPE_BODY ? &module->body : &module->globals;
    struct site_index *index = NULL;
    for (uint32_t i = 0; i < indexes->count && !index; i++)
        if (indexes->at[i].test == step->sites && indexes->at[i].source == source)
            index = &indexes->at[i];
    if (!index) {
        list_push(module->arena, indexes, ((struct site_index){step->sites, source, 0, {0}}));
        index = &indexes->at[indexes->count - 1];
    }
    for (; index->scanned < source->count; index->scanned++) {
        struct inst *inst = source->at[index->scanned];
        if (is_site(step, inst))
            list_push(module->arena, &index->sites, inst);
    }
    return &index->sites;
}

static bool is_open(struct step_context *cx, const struct step *step, const struct inst *site)
{
    if (!site->block)
        return true;
    if (site->block->function->frozen)
        return false;
    if (step->scope != SCOPE_BODY)
        return true;
    cx->granted = (struct growth){0};
    cx->runs = 0;
    return block_is_reachable(site->block) &&
           (step->effect != EFFECT_GROWS || may_grow(cx, site->block, (struct growth){0}));
}

bool apply_somewhere(struct step_context *cx, site_indexes *indexes, const struct step *step,
                     uint64_t *tries)
{
    if (step->scope == SCOPE_MODULE)
        return step->apply(cx, NULL);

    inst_list *sites = sites_for(cx->module, indexes, step);
    uint32_t most = step->effect == EFFECT_SHRINKS ? SHRINKING_TRIES : TRIES;
    for (uint32_t tried = 0; tried < most && tried < sites->count;) {
        /* A partial shuffle: the sites tried so far gather at the front. */
        uint32_t choice = tried + pick_below(cx, sites->count - tried);
        struct inst *site = sites->at[choice];
        if (!is_site(step, site)) {
            sites->at[choice] = sites->at[--sites->count];
            continue;
        }
        sites->at[choice] = sites->at[tried];
        sites->at[tried++] = site;
        ++*tries;
        if (is_open(cx, step, site) && step->apply(cx, site))
            return true;
    }
    return false;
}
