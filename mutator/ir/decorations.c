#include "mutator/ir/decorations.h"

struct inst *annotation_of_kind(const struct inst *target, SpvDecoration decoration)
{
    foreach_annotation (use, target)
        if ((use->user->op == SpvOpDecorate || use->user->op == SpvOpDecorateString) &&
            use->user->words[1] == decoration)
            return use->user;
    return NULL;
}

uint32_t decoration_literal_of(const struct inst *target, SpvDecoration decoration)
{
    const struct inst *note = annotation_of_kind(target, decoration);
    return note && note->word_count == 3 ? note->words[2] : NO_LITERAL;
}

bool is_decorated_as(const struct inst *target, SpvDecoration decoration, uint32_t value)
{
    foreach_annotation (use, target) {
        const struct inst *inst = use->user;
        uint32_t at = inst->op == SpvOpMemberDecorate ? 2 : 1;
        if ((inst->op == SpvOpDecorate || inst->op == SpvOpMemberDecorate) &&
            inst->words[at] == decoration &&
            (inst->word_count == at + 1 || inst->words[at + 1] == value))
            return true;
    }
    return false;
}

bool has_only_precision_decorations(const struct inst *inst)
{
    foreach_annotation (use, inst) {
        const struct inst *note = use->user;
        if (note->op != SpvOpName &&
            (note->op != SpvOpDecorate || (note->words[1] != SpvDecorationRelaxedPrecision &&
                                           note->words[1] != SpvDecorationNoContraction)))
            return false;
    }
    return true;
}

bool annotation_names(const struct inst *target, const char *prefix)
{
    size_t length = strlen(prefix);
    foreach_annotation (use, target) {
        const struct inst *name = use->user;
        if (name->op == SpvOpName && (name->word_count - 1U) * sizeof(uint32_t) > length &&
            !memcmp(name->words + 1, prefix, length))
            return true;
    }
    return false;
}
