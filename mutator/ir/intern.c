#include "mutator/ir/intern.h"

#include "mutator/ir/known_buffer.h"
#include "mutator/ir/types.h"

enum {
    SPARE_SLOTS = 96 /* for what one step declares */
};

struct key {
    uint32_t op, count;
    const struct inst *type;
    const uint32_t *words;
};

/* A decoration makes a declaration differ from its twins, but some types may have no twin. */
static bool can_be_shared(const struct inst *inst)
{
    switch (inst->op) {
    case SpvOpTypeVoid:
    case SpvOpTypeBool:
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeImage:
    case SpvOpTypeSampler:
    case SpvOpTypeSampledImage:
    case SpvOpTypeFunction:
        return true;
    case SpvOpTypeArray:
    case SpvOpTypeStruct:
    case SpvOpTypePointer:
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpConstant:
    case SpvOpConstantComposite:
    case SpvOpConstantNull:
    case SpvOpUndef:
        return !(inst->flags & INST_DECORATED);
    default:
        return false;
    }
}

static struct key key_of(const struct inst *inst)
{
    return (struct key){inst->op, inst->word_count, inst->type, inst->words};
}

/* The slot that holds the declaration, or where it belongs. */
static struct inst **find_slot(const struct module *module, struct key key)
{
    const uint64_t odd = 0x9e3779b97f4a7c15U;
    uint64_t hash = ((uint64_t)key.type->id << 16 | key.op) * odd;
    for (uint32_t i = 0; i < key.count; i++)
        hash = ((hash << 23 | hash >> 41) ^ key.words[i]) * odd;

    for (uint32_t at = (uint32_t)(hash >> 40);; at++) {
        struct inst **slot = &module->interned.slots[at & module->interned.mask];
        const struct inst *inst = *slot;
        if (!inst ||
            (inst->op == key.op && inst->type == key.type && inst->word_count == key.count &&
             !memcmp(inst->words, key.words, key.count * sizeof *key.words)))
            return slot;
    }
}

static void note_binding(struct module *module, struct inst *decoration)
{
    if (decoration->word_count < 3 || decoration->words[1] != SpvDecorationBinding ||
        decoration->words[2] < INPUTS_BINDING || decoration->words[2] > KNOWN_BINDING ||
        inst_is_removed(decoration))
        return;
    struct inst **slots = module->interned.bindings[decoration->words[2] - INPUTS_BINDING];
    slots[slots[0] && !inst_is_removed(slots[0])] = decoration;
}

static bool is_crowded(const struct module *module, uint32_t more)
{
    return module->interned.count + more >= module->interned.mask / 4 * 3;
}

/* Enters the declarations that were added since the last look. */
static void catch_up(struct module *module)
{
    uint32_t pending = module->globals.count - module->interned.scanned;
    if (is_crowded(module, pending)) {
        module->interned.mask =
            UINT32_MAX >> __builtin_clz(module->globals.count * 3 / 2 + SPARE_SLOTS);
        module->interned.slots =
            arena_zeroed(module->arena, struct inst *, module->interned.mask + 1);
        memset(module->interned.bindings, 0, sizeof module->interned.bindings);
        module->interned.count = module->interned.scanned = 0;
    }
    for (uint32_t i = module->interned.scanned; i < module->globals.count; i++) {
        struct inst *inst = module->globals.at[i];
        if (inst->op == SpvOpDecorate)
            note_binding(module, inst);
        if (inst->section != SECTION_DECLARATIONS || inst_is_removed(inst) || !can_be_shared(inst))
            continue;
        struct inst **slot = find_slot(module, key_of(inst));
        module->interned.count += !*slot;
        if (!*slot || inst_is_removed(*slot))
            *slot = inst;
    }
    module->interned.scanned = module->globals.count;
}

struct inst *declare_anew(struct module *module, SpvOp op, struct inst *type, struct args args)
{
    struct inst *inst = inst_create(module, op, type, args);
    inst_place_in_section(module, inst, SECTION_DECLARATIONS);
    return inst;
}

struct inst *intern(struct module *module, SpvOp op, struct inst *type, struct args args)
{
    uint32_t *words = arena_array(module->scratch, uint32_t, args.count);
    for (uint32_t i = 0; i < args.count; i++)
        words[i] = args.at[i].value ? args.at[i].value->id : args.at[i].literal;

    if (module->interned.scanned != module->globals.count || !module->interned.slots)
        catch_up(module);
    struct inst **slot =
        find_slot(module, (struct key){op, args.count, type ? type : &module->nothing, words});
    if (*slot && !inst_is_removed(*slot)) {
        /* An invalid module may declare a type before its members, and steps count on its size. */
        if (!type && !type_is_plain(*slot) && op != SpvOpTypePointer)
            type_measure(module, *slot);
        return *slot;
    }
    struct inst *inst = declare_anew(module, op, type, args);
    type_measure(module, inst);
    if (!is_crowded(module, 1) && can_be_shared(inst)) {
        module->interned.count += !*slot;
        module->interned.scanned++;
        *slot = inst;
    }
    return inst;
}

uint32_t reserved_binding_holders(struct module *module, uint32_t binding, struct inst **holder)
{
    catch_up(module);
    uint32_t count = 0;
    for (uint32_t i = 0; i < COUNT_OF(*module->interned.bindings); i++) {
        const struct inst *decoration = module->interned.bindings[binding - INPUTS_BINDING][i];
        if (decoration && !inst_is_removed(decoration)) {
            *holder = operand(decoration, 0);
            count++;
        }
    }
    return count;
}

void intern_forget(struct module *module)
{
    memset(&module->interned, 0, sizeof module->interned);
}
