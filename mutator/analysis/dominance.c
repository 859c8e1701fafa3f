/* Cooper, Harvey and Kennedy's iteration, over a whole function or a region of one. */
#include "mutator/analysis/dominance.h"

#include "mutator/analysis/cfg.h"

/* NOLINTBEGIN(clang-analyzer-core.NullDereference): there is always a root, and the analyzer
 * cannot see that every other node gets a parent. */
struct edge {
    struct node *from;
    struct edge *next;
};

struct node {
    struct block *block;
    struct node *parent;
    struct edge *incoming; /* latest source first, which keeps the climbs short */
    uint32_t size, next_slot;
    bool leads_to_tail;
};

/* Nodes in postorder, so the root is last. Each block's `number` is its index. */
typedef LIST(struct node) node_list;

static node_list postorder(struct block *root, const struct block *tail)
{
    struct module *module = block_module(root);
    node_list nodes = {0};
    block_list stack = {0};
    uint32_t mark = root->mark = module_new_mark(module);
    root->number = 0; /* while on the stack: the next operand to follow */
    list_push(module->scratch, &stack, root);
    while (stack.count) {
        struct block *block = stack.at[stack.count - 1];
        if (block == tail || block->number == block->last->operand_count) {
            block->number = nodes.count;
            list_push(module->scratch, &nodes, (struct node){.block = block});
            stack.count--;
            continue;
        }
        struct block *successor = use_target(&block->last->operands[block->number++]);
        if (successor && successor->mark != mark) {
            successor->mark = mark;
            successor->number = 0;
            list_push(module->scratch, &stack, successor);
        }
    }
    return nodes;
}

static struct node *intersect(struct node *a, struct node *b)
{
    while (a != b) {
        while (a < b)
            a = a->parent;
        while (b < a)
            b = b->parent;
    }
    return a;
}

static void find_parents(node_list nodes, const struct block *tail)
{
    struct node *root = &nodes.at[nodes.count - 1];
    bool has_cycle = false;
    for (uint32_t i = nodes.count; i--;) {
        if (nodes.at[i].block == tail)
            continue;
        foreach_successor (successor, nodes.at[i].block) {
            struct edge *edge = arena_array(block_module(successor)->scratch, struct edge, 1);
            *edge = (struct edge){&nodes.at[i], nodes.at[successor->number].incoming};
            nodes.at[successor->number].incoming = edge;
            has_cycle |= successor->number >= i;
        }
    }
    root->parent = root;
    for (bool changed = true; changed; changed &= has_cycle) {
        changed = false;
        for (uint32_t i = nodes.count - 1; i--;) {
            struct node *parent = NULL;
            for (const struct edge *edge = nodes.at[i].incoming; edge; edge = edge->next)
                if (edge->from->parent)
                    parent = parent ? intersect(parent, edge->from) : edge->from;
            changed |= parent != nodes.at[i].parent;
            nodes.at[i].parent = parent;
        }
    }
}

/* Spreads the nodes over the numbers from the root's up to `end`. The tail keeps its own, as do
 * all the blocks below it, so its dominators take the last slots and share its exit. */
static void assign_numbers(node_list nodes, struct block *tail, uint64_t end)
{
    struct node *root = &nodes.at[nodes.count - 1];
    for (struct node *node = nodes.at; node < root; node++) {
        node->size += node->block != tail;
        node->parent->size += node->size;
        node->parent->leads_to_tail |= node->leads_to_tail |= node->block == tail;
    }
    uint32_t slots = root->size + 1;
    uint64_t start = root->block->dominance.enter;
    uint64_t spacing = (end - start) / slots;
    root->block->function->has_dominance = spacing > 0;
    root->block->dominance.gap_end = start + spacing;
    root->next_slot = 1;
    for (uint32_t i = nodes.count - 1; i--;) {
        struct node *node = &nodes.at[i];
        struct dominance *dominance = &node->block->dominance;
        dominance->parent = node->parent->block;
        if (node->block == tail)
            continue;
        uint32_t slot = node->leads_to_tail ? slots - node->size : node->parent->next_slot;
        node->parent->next_slot += node->leads_to_tail ? 0 : node->size;
        node->next_slot = slot + 1;
        dominance->enter = start + slot * spacing;
        dominance->gap_end = dominance->enter + spacing;
        dominance->exit = tail && node->leads_to_tail ? tail->dominance.exit
                                                      : dominance->enter + node->size * spacing - 1;
    }
}

/* NOLINTEND(clang-analyzer-core.NullDereference) */

void dominance_compute(struct function *function)
{
    struct block *entry = function_entry(function);
    foreach_block (block, function)
        block->dominance = (struct dominance){0};
    function->signature.dominance = (struct dominance){.exit = UINT64_MAX};
    function->has_dominance = true;
    if (!entry)
        return;
    entry->dominance = (struct dominance){&function->signature, 1, UINT64_MAX, UINT64_MAX};
    if (block_next(entry)) {
        node_list nodes = postorder(entry, NULL);
        find_parents(nodes, NULL);
        assign_numbers(nodes, NULL, UINT64_MAX);
    }
}

struct block *common_dominator(struct block *a, const struct block *b)
{
    while (a && !dominates(a, b))
        a = immediate_dominator(a);
    return a;
}

void dominance_after_split(struct block *head, struct block *tail)
{
    struct dominance *old = &tail->dominance;
    if (!old->parent || old->gap_end - old->enter < 2) {
        tail->function->has_dominance = false;
        return;
    }
    head->dominance = *old;
    old->parent = head;
    head->dominance.gap_end = old->enter += (old->gap_end - old->enter) / 2;
}

void dominance_after_join(const struct block *head, struct block *tail)
{
    uint64_t gap_end = tail->dominance.gap_end;
    tail->dominance = head->dominance;
    tail->dominance.gap_end = gap_end;
}

/* In a module that breaks the rules of structure, a region may have other ways out. */
static bool stays_between(node_list nodes, const struct block *head, const struct block *tail)
{
    for (uint32_t i = 0; i < nodes.count; i++) {
        const struct block *block = nodes.at[i].block;
        if (block != tail && block_is_reachable(block) &&
            (!dominates(head, block) || dominates(tail, block)))
            return false;
    }
    return true;
}

void dominance_after_region_edit(struct block *head, struct block *tail)
{
    struct function *function = head->function;
    if (!function->has_dominance || head == tail || !dominates(head, tail)) {
        function->has_dominance = false;
        return;
    }
    node_list nodes = postorder(head, tail);
    if (tail->mark != head->mark || !stays_between(nodes, head, tail)) {
        function->has_dominance = false;
        return;
    }
    find_parents(nodes, tail);
    assign_numbers(nodes, tail, tail->dominance.enter);
}

/* If the target's immediate dominator stays, so does every other. */
void dominance_after_exit_edit(struct block *loop, struct block *target)
{
    if (!loop->function->has_dominance)
        return;
    struct block *earliest = NULL;
    struct block *latest = NULL;
    foreach_use (use, target->label) {
        struct block *source = use->user->block;
        if (!use_is_edge(use) || !block_is_reachable(source) || dominates(target, source))
            continue;
        if (!earliest || source->dominance.enter < earliest->dominance.enter)
            earliest = source;
        if (!latest || source->dominance.enter > latest->dominance.enter)
            latest = source;
    }
    if (!earliest || common_dominator(earliest, latest) != immediate_dominator(target))
        dominance_after_region_edit(loop, merge_block_of(loop));
}
