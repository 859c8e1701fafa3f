#include "mutator/sites.h"

/* What can shrink is rare, and its checks fail early. */
enum {
    TRIES = 8,
    SHRINKING_TRIES = 48,
    FIRST_CAPACITY = 8,
    SEARCHES = 3, /* passes over the instructions that cost about as much as making buckets */
    FREE_SEARCH = 200,
    MOST_TO_ANALYSE = 2048, /* instructions, in the mean over attempts */
    STRIDE = 7919,          /* a prime, so that tries reach different sites */
};

static uint32_t key_of(const struct inst *inst)
{
    if (inst->op == SpvOpExtInst)
        return CORE_OPCODES + operation_of(inst)->traits;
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
    if (inst_is_removed(inst))
        return;
    inst_list *bucket = bucket_for(arena, index, inst);
    list_push(arena, bucket, inst);
}

static void catch_up(struct arena *arena, struct site_index *index, const inst_list *source)
{
    if (!index->buckets) {
        index->buckets = arena_array(arena, inst_list, MOST_BUCKETS);
        index->buckets[index->bucket_count++] = (inst_list){0};
        index->answers = arena_zeroed(arena, uint8_t *, step_count);
        index->bucket_of = arena_zeroed(arena, uint8_t, CORE_OPCODES + UINT8_MAX + 1);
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
    add_site(arena, index, inst);
}

struct offer {
    inst_list **buckets;
    uint32_t site_count;
};

/* A step's test is asked once for each bucket. */
static void gather(struct arena *arena, struct site_index *index, const struct listed_step *listed,
                   struct offer *offer)
{
    enum {
        UNASKED,
        OFFERED,
        WITHHELD
    };
    inst_test *test = listed->step->sites;
    uint8_t **answers = &index->answers[listed - step_list];
    if (!*answers)
        *answers = arena_zeroed(arena, uint8_t, MOST_BUCKETS);
    uint8_t *answer = *answers;
    uint32_t buckets = 0;
    uint32_t sites = 0;
    for (uint32_t i = 0; i < index->bucket_count; i++) {
        inst_list *bucket = &index->buckets[i];
        while (answer[i] == UNASKED && bucket->count) {
            if (is_stale(index, bucket, bucket->at[0]))
                evict(arena, index, bucket, 0);
            else
                answer[i] = !i || !test || test(bucket->at[0]) ? OFFERED : WITHHELD;
        }
        offer->buckets[buckets] = bucket;
        buckets += answer[i] == OFFERED;
        sites += answer[i] == OFFERED ? bucket->count : 0;
    }
    offer->site_count = sites;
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

static uint32_t most_tries(const struct step *step)
{
    return step->effect == EFFECT_SHRINKS ? SHRINKING_TRIES : TRIES;
}

static bool apply_at(struct step_context *cx, const struct step *step, struct inst *site,
                     uint64_t *tries)
{
    ++*tries;
    return is_open(cx, step, site) && step->apply(cx, site);
}

static bool apply_by_search(struct step_context *cx, struct site_index *index,
                            const inst_list *source, const struct step *step, uint64_t *tries)
{
    uint32_t count = source->count;
    uint32_t stride = count ? STRIDE % count : 0;
    uint32_t at = pick_below(cx, count);
    uint64_t last_try = *tries + most_tries(step);
    for (uint32_t looked = 0; looked < count && *tries < last_try; looked++) {
        struct inst *site = source->at[at];
        at = at + stride < count ? at + stride : at + stride - count;
        index->searched++;
        if (!inst_is_removed(site) && (!step->sites || step->sites(site)) &&
            apply_at(cx, step, site, tries))
            return true;
    }
    return false;
}

static bool apply_by_bucket(struct step_context *cx, struct site_index *index,
                            const inst_list *source, const struct listed_step *listed,
                            uint64_t *tries)
{
    const struct step *step = listed->step;
    struct arena *arena = cx->module->arena;
    struct offer offer = {arena_array(cx->module->scratch, inst_list *, MOST_BUCKETS)};
    catch_up(arena, index, source);
    gather(arena, index, listed, &offer);

    uint32_t position = pick_below(cx, offer.site_count);
    for (uint32_t tried = 0; tried < most_tries(step) && tried < offer.site_count;
         position += STRIDE) {
        inst_list **bucket = offer.buckets;
        uint32_t at = position %= offer.site_count;
        for (; at >= (*bucket)->count; bucket++)
            at -= (*bucket)->count;
        struct inst *site = (*bucket)->at[at];
        if (is_stale(index, *bucket, site)) {
            evict(arena, index, *bucket, at);
            offer.site_count--;
            continue;
        }
        tried++;
        if ((!step->sites || step->sites(site)) && apply_at(cx, step, site, tries))
            return true;
    }
    return false;
}

bool apply_somewhere(struct step_context *cx, struct site_indexes *indexes,
                     const struct listed_step *listed, uint64_t *tries)
{
    const struct step *step = listed->step;
    if (step->is_costly && pick_below(cx, cx->module->inst_count) >= MOST_TO_ANALYSE)
        return false;
    if (step->scope == SCOPE_MODULE)
        return step->apply(cx, NULL);

    struct site_index *index = step->scope == SCOPE_BODY ? &indexes->body : &indexes->globals;
    const inst_list *source = step->scope == SCOPE_BODY ? &cx->module->body : &cx->module->globals;
    bool is_worth_buckets =
        index->buckets || index->searched > SEARCHES * source->count + FREE_SEARCH;
    return is_worth_buckets ? apply_by_bucket(cx, index, source, listed, tries)
                            : apply_by_search(cx, index, source, step, tries);
}
