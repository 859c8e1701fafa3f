#include "mutator/sites.h"

/* What can shrink is rare, and its checks fail early. */
enum {
    TRIES = 8,
    SHRINKING_TRIES = 48,
    FIRST_CAPACITY = 8,
    MOST_TO_ANALYSE = 2048, /* instructions, in the mean over attempts */
    STRIDE = 7919,          /* a prime, so that tries reach different sites */
};

static uint32_t key_of(const struct inst *inst)
{
    return inst->op < CORE_OPCODES ? inst->op : 0;
}

/* Bucket 0 is the shared one. */
static inst_list *bucket_for(struct arena *arena, struct site_index *index, const struct inst *inst)
{
    uint8_t *number = &index->bucket_of[key_of(inst)];
    if (!*number && key_of(inst) && index->bucket_count < MOST_BUCKETS) {
        *number = (uint8_t)index->bucket_count++;
        index->buckets[*number] =
            (inst_list){arena_array(arena, struct inst *, FIRST_CAPACITY), 0, FIRST_CAPACITY};
    }
    return &index->buckets[*number];
}

static void add_site(struct arena *arena, struct site_index *index, struct inst *inst)
{
    inst_list *bucket = bucket_for(arena, index, inst);
    list_push(arena, bucket, inst);
}

static void catch_up(struct arena *arena, struct site_index *index, const inst_list *source)
{
    if (!index->buckets) {
        index->buckets = arena_array(arena, inst_list, MOST_BUCKETS);
        index->buckets[index->bucket_count++] = (inst_list){0};
        index->bucket_of = arena_zeroed(arena, uint8_t, CORE_OPCODES);
    }
    for (; index->scanned < source->count; index->scanned++)
        add_site(arena, index, source->at[index->scanned]);
}

static bool is_stale(const struct site_index *index, const inst_list *bucket,
                     const struct inst *inst)
{
    return inst_is_removed(inst) || bucket != &index->buckets[index->bucket_of[key_of(inst)]];
}

/* An instruction whose opcode has changed moves to its new bucket. */
static void evict(struct arena *arena, struct site_index *index, inst_list *bucket, uint32_t at)
{
    struct inst *inst = bucket->at[at];
    bucket->at[at] = bucket->at[--bucket->count];
    if (!inst_is_removed(inst))
        add_site(arena, index, inst);
}

struct offer {
    inst_list **buckets;
    uint32_t bucket_count, site_count;
};

static void gather(struct arena *arena, struct site_index *index, inst_test *test,
                   struct offer *offer)
{
    for (uint32_t i = 0; i < index->bucket_count; i++) {
        inst_list *bucket = &index->buckets[i];
        while (bucket->count && is_stale(index, bucket, bucket->at[0]))
            evict(arena, index, bucket, 0);
        if (bucket->count && (!i || !test || test(bucket->at[0]))) {
            offer->buckets[offer->bucket_count++] = bucket;
            offer->site_count += bucket->count;
        }
    }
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

bool apply_somewhere(struct step_context *cx, struct site_indexes *indexes, const struct step *step,
                     uint64_t *tries)
{
    if (step->is_costly && pick_below(cx, cx->module->inst_count) >= MOST_TO_ANALYSE)
        return false;
    if (step->scope == SCOPE_MODULE)
        return step->apply(cx, NULL);

    struct module *module = cx->module;
    struct site_index *index = step->scope == SCOPE_BODY ? &indexes->body : &indexes->globals;
    struct offer offer = {arena_array(module->scratch, inst_list *, MOST_BUCKETS)};
    catch_up(module->arena, index, step->scope == SCOPE_BODY ? &module->body : &module->globals);
    gather(module->arena, index, step->sites, &offer);

    uint32_t most = step->effect == EFFECT_SHRINKS ? SHRINKING_TRIES : TRIES;
    uint32_t position = pick_below(cx, offer.site_count);
    for (uint32_t tried = 0; tried < most && tried < offer.site_count; position += STRIDE) {
        inst_list **bucket = offer.buckets;
        uint32_t at = position %= offer.site_count;
        for (; at >= (*bucket)->count; bucket++)
            at -= (*bucket)->count;
        struct inst *site = (*bucket)->at[at];
        if (is_stale(index, *bucket, site)) {
            evict(module->arena, index, *bucket, at);
            offer.site_count--;
            continue;
        }
        tried++;
        ++*tries;
        if ((!step->sites || step->sites(site)) && is_open(cx, step, site) && step->apply(cx, site))
            return true;
    }
    return false;
}
