#include "harnesses/interpreter/loader.h"

static const struct decorations none;

static uint32_t *field_of(struct decorations *decorations, uint32_t decoration)
{
    switch (decoration) {
    case SpvDecorationDescriptorSet:
        return &decorations->set;
    case SpvDecorationBinding:
        return &decorations->binding;
    case SpvDecorationLocation:
        return &decorations->location;
    case SpvDecorationComponent:
        return &decorations->component;
    case SpvDecorationIndex:
        return &decorations->index;
    case SpvDecorationBuiltIn:
        return &decorations->built_in;
    case SpvDecorationSpecId:
        return &decorations->spec_id;
    case SpvDecorationInputAttachmentIndex:
        return &decorations->attachment;
    case SpvDecorationOffset:
        return &decorations->offset;
    case SpvDecorationArrayStride:
        return &decorations->array_stride;
    case SpvDecorationMatrixStride:
        return &decorations->matrix_stride;
    case SpvDecorationFPRoundingMode:
        return &decorations->rounding;
    default:
        return NULL;
    }
}

/* The decoration is at word `first` of the annotation. */
static void apply(struct decorations *decorations, const struct inst *annotation, uint32_t first)
{
    uint32_t decoration = annotation->words[first];
    if (decoration < 64)
        decorations->present |= (uint64_t)1 << decoration;
    decorations->no_signed_wrap |= decoration == SpvDecorationNoSignedWrap;
    decorations->no_unsigned_wrap |= decoration == SpvDecorationNoUnsignedWrap;
    decorations->per_vertex |= decoration == SpvDecorationPerVertexKHR;
    uint32_t *field = field_of(decorations, decoration);
    if (field && first + 1 < annotation->word_count)
        *field = annotation->words[first + 1];
}

static struct decorations *own(struct loader *l, const struct inst *target)
{
    require(&l->m, target != NULL);
    struct decorations **decorations = &l->decorations[target->order];
    if (!*decorations)
        *decorations = machine_zeroed(&l->m, 1, sizeof **decorations);
    return *decorations;
}

static struct decorations *own_member(struct loader *l, const struct inst *type, uint32_t member)
{
    struct decorations *decorations = own(l, type);
    require(&l->m, type->op == SpvOpTypeStruct && member < type->word_count);
    if (!decorations->members)
        decorations->members = machine_zeroed(&l->m, type->word_count, sizeof *decorations);
    return decorations->members + member;
}

static void apply_group(struct loader *l, struct decorations *decorations, const struct inst *group)
{
    foreach_annotation (use, group) {
        spend(&l->m, 1);
        if (use->user->op == SpvOpDecorate)
            apply(decorations, use->user, 1);
    }
}

void read_decorations(struct loader *l, const struct inst *annotation)
{
    switch (annotation->op) {
    case SpvOpDecorate:
        apply(own(l, operand(annotation, 0)), annotation, 1);
        if (annotation->words[1] == SpvDecorationBinding && annotation->word_count > 2)
            own(l, operand(annotation, 0))->binding_word = cause_of(l, annotation) + 3;
        break;
    case SpvOpMemberDecorate:
        apply(own_member(l, operand(annotation, 0), annotation->words[1]), annotation, 2);
        break;
    case SpvOpGroupDecorate:
        for (uint32_t i = 1; i < annotation->word_count; i++)
            apply_group(l, own(l, operand(annotation, i)), operand(annotation, 0));
        break;
    case SpvOpGroupMemberDecorate:
        for (uint32_t i = 1; i + 1 < annotation->word_count; i += 2)
            apply_group(l, own_member(l, operand(annotation, i), annotation->words[i + 1]),
                        operand(annotation, 0));
        break;
    default:
        break;
    }
}

const struct decorations *decorations_of(const struct loader *l, const struct inst *inst)
{
    return inst->order && l->decorations[inst->order] ? l->decorations[inst->order] : &none;
}

const struct decorations *member_decorations(const struct loader *l, const struct inst *type,
                                             uint32_t member)
{
    const struct decorations *members = decorations_of(l, type)->members;
    return members ? &members[member] : &none;
}
