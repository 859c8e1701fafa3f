#include "harnesses/interpreter/locations.h"

#include "harnesses/interpreter/machine.h"

struct location_walk {
    void (*visit)(void *context, struct stage_scalar scalar);
    void *context;
    uint32_t index, location;
};

/* A 64-bit scalar takes two components. 16-bit ones lie close, as in a format of their width. */
static void visit_vector(struct location_walk *walk, const struct type *type, uint32_t component,
                         bool is_position)
{
    uint32_t bytes = scalar_bytes(type->scalar);
    for (uint32_t i = 0; i < type->size; i++, component += bytes == 8 ? 2 : 1) {
        struct stage_scalar scalar = {type->scalar, walk->index++, walk->location + component / 4,
                                      component % 4, LOCATION_BLOCK_BYTES};
        if (scalar.location < MAX_LOCATIONS + (uint32_t)is_position)
            scalar.offset =
                scalar.location * LOCATION_BYTES + scalar.component * (bytes < 4 ? bytes : 4);
        walk->visit(walk->context, scalar);
    }
    walk->location += (component + 3) / 4;
}

static void visit_type(struct location_walk *walk, const struct type *type,
                       const struct stage_place *place, uint32_t component)
{
    if (place->is_built_in && place->built_in != SpvBuiltInPosition) {
        walk->index += type->size;
        return;
    }
    if (place->is_built_in || place->has_location) {
        walk->location = place->is_built_in ? POSITION_LOCATION : place->location;
        component = place->component;
    }
    if (!type_is_composite(type) || type->op == SpvOpTypeVector) {
        visit_vector(walk, type, component, place->is_built_in);
        return;
    }
    for (uint32_t i = 0; i < type->count && type->size; i++)
        if (type->op == SpvOpTypeStruct)
            visit_type(walk, type->members[i].type, &type->members[i].place,
                       type->members[i].place.component);
        else
            visit_type(walk, type->element, &(struct stage_place){0}, component);
}

bool is_per_vertex(const struct program *program, const struct variable *variable)
{
    bool has_vertices =
        program->stage == SpvExecutionModelTessellationControl ||
        (variable->storage == SpvStorageClassInput &&
         (program->stage == SpvExecutionModelTessellationEvaluation ||
          program->stage == SpvExecutionModelGeometry || variable->is_uninterpolated));
    return has_vertices && !variable->is_patch && variable->type->op == SpvOpTypeArray;
}

void visit_locations(const struct program *program, const struct variable *variable,
                     void (*visit)(void *context, struct stage_scalar scalar), void *context)
{
    visit_type(&(struct location_walk){visit, context},
               is_per_vertex(program, variable) ? variable->type->element : variable->type,
               &variable->place, variable->place.component);
}

uint64_t stage_input_bits(struct input_set set, const struct variable *variable, uint32_t index)
{
    return input_for_type(set, (struct input_place){variable->set, variable->binding, index},
                          type_at(variable->type, index));
}

uint32_t drawn_built_in(struct input_set set, SpvBuiltIn built_in)
{
    uint64_t value = input_integer(set, (struct input_place){SET_BUILT_INS, built_in, 0}, 32);
    return (uint32_t)value % (built_in == SpvBuiltInFrontFacing ? 2 : 4);
}
