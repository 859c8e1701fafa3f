/* Float instructions on whole vectors and matrices. */
#include "harnesses/interpreter/operations/rules.h"
#include "harnesses/interpreter/real_functions.h"

/* Column after column. A vector is one column. */
struct matrix {
    struct real at[MAX_LANES * MAX_LANES];
    uint32_t rows, columns;
};

static void read_matrix(struct machine *m, const struct float_mode *f, uint32_t index,
                        struct matrix *matrix)
{
    const struct type *type = argument_type(m, index);
    require(m, type_is_float(type) && type->size);
    matrix->columns = type->op == SpvOpTypeMatrix ? type->count : 1;
    matrix->rows = type->size / matrix->columns;
    for (uint32_t i = 0; i < type->size; i++)
        matrix->at[i] = real_of(f, &argument(m, index, type->size)[i]);
}

static void write_reals(struct machine *m, const struct float_mode *f, const struct real *reals,
                        uint32_t count)
{
    struct scalar *scalars = result(m, count);
    for (uint32_t i = 0; i < count; i++)
        scalars[i] = scalar_of(f, reals[i]);
}

static struct float_mode mode_of(struct machine *m)
{
    struct float_mode mode = float_mode_of(m, m->current->result.type);
    return formula_mode(&mode);
}

static struct real dot(struct machine *m, const struct float_mode *f, const struct real *a,
                       uint32_t stride, const struct real *b, uint32_t count)
{
    spend(m, 2 * count * FLOAT_COST);
    struct real sum = real_multiply(f, a[0], b[0]);
    for (uint32_t i = 1; i < count; i++)
        sum = real_add(f, sum, real_multiply(f, a[i * stride], b[i]));
    return sum;
}

static void transpose_vector(struct matrix *vector)
{
    vector->columns *= vector->rows;
    vector->rows = 1;
}

static void multiply(struct machine *m, const struct instruction *ins)
{
    struct float_mode f = mode_of(m);
    struct matrix a = {0};
    struct matrix b = {0};
    read_matrix(m, &f, 0, &a);
    read_matrix(m, &f, 1, &b);
    if (ins->op == SpvOpDot || ins->op == SpvOpVectorTimesMatrix)
        transpose_vector(&a);
    if (ins->op == SpvOpOuterProduct)
        transpose_vector(&b);
    require(m, a.columns == b.rows);
    struct scalar *product = result(m, a.rows * b.columns);
    for (uint32_t column = 0; column < b.columns; column++)
        for (uint32_t row = 0; row < a.rows; row++)
            *product++ =
                scalar_of(&f, dot(m, &f, &a.at[row], a.rows, &b.at[column * b.rows], b.rows));
}

/* Of the rows and columns whose bits are set, by expansion along the first column. */
static struct real minor(struct machine *m, const struct float_mode *f, const struct matrix *matrix,
                         uint32_t rows, uint32_t columns)
{
    const struct real *column = &matrix->at[(uint32_t)__builtin_ctz(columns) * matrix->rows];
    uint32_t other_columns = columns & (columns - 1);
    if (!other_columns)
        return column[__builtin_ctz(rows)];
    struct real entries[MAX_LANES];
    struct real cofactors[MAX_LANES];
    uint32_t count = 0;
    for (uint32_t rest = rows; !count || rest; rest &= rest - 1, count++) {
        entries[count] = column[__builtin_ctz(rest)];
        cofactors[count] = minor(m, f, matrix, rows ^ (rest & -rest), other_columns);
        if (count % 2)
            cofactors[count] = real_negate(cofactors[count]);
    }
    return dot(m, f, entries, 1, cofactors, count);
}

static void invert(struct machine *m, const struct instruction *ins)
{
    struct float_mode f = mode_of(m);
    struct matrix matrix;
    read_matrix(m, &f, 0, &matrix);
    uint32_t size = matrix.rows;
    require(m, size == matrix.columns && size >= 2);
    uint32_t all = (1U << size) - 1;
    struct real determinant = minor(m, &f, &matrix, all, all);
    if (ins->op == GLSL(Determinant)) {
        write_reals(m, &f, &determinant, 1);
        return;
    }
    struct real inverse[MAX_LANES * MAX_LANES];
    for (uint32_t i = 0; i < size * size; i++) {
        struct real cofactor = minor(m, &f, &matrix, all ^ 1U << i / size, all ^ 1U << i % size);
        inverse[i] = real_divide(&f, (i / size + i % size) % 2 ? real_negate(cofactor) : cofactor,
                                 determinant);
    }
    write_reals(m, &f, inverse, size * size);
}

/* Replaces x by x * a - y * b. */
static void mix_vectors(const struct float_mode *f, struct matrix *x, struct real a,
                        const struct matrix *y, struct real b)
{
    for (uint32_t i = 0; i < x->rows; i++)
        x->at[i] = real_subtract(f, real_multiply(f, x->at[i], a), real_multiply(f, y->at[i], b));
}

static void refract(struct machine *m, const struct float_mode *f, struct matrix *incident,
                    const struct matrix *normal)
{
    struct float_mode eta_mode = float_mode_of(m, argument_type(m, 2));
    struct real eta = real_convert(f, real_of(&eta_mode, argument(m, 2, 1)));
    struct real one = real_constant(f, 1);
    struct real zero = real_constant(f, 0);
    struct real cosine = dot(m, f, normal->at, 1, incident->at, normal->rows);
    struct real sine_squared = real_subtract(f, one, real_multiply(f, cosine, cosine));
    struct real k =
        real_subtract(f, one, real_multiply(f, real_multiply(f, eta, eta), sine_squared));
    mix_vectors(f, incident, eta, normal,
                real_add(f, real_multiply(f, eta, cosine), real_sqrt(f, k)));
    for (uint32_t i = 0; i < normal->rows; i++)
        incident->at[i] =
            real_select(f, real_compare(f, k, zero, ORDER_LESS), zero, incident->at[i]);
}

static void cross(struct machine *m, const struct float_mode *f, struct matrix *v)
{
    require(m, v[0].rows == 3);
    struct matrix x = v[0];
    for (uint32_t i = 0; i < 3; i++)
        v[0].at[i] = real_subtract(f, real_multiply(f, x.at[(i + 1) % 3], v[1].at[(i + 2) % 3]),
                                   real_multiply(f, v[1].at[(i + 1) % 3], x.at[(i + 2) % 3]));
}

static void geometric(struct machine *m, const struct instruction *ins)
{
    struct float_mode f = mode_of(m);
    struct matrix v[3];
    uint32_t vectors = ins->op == GLSL(FaceForward)                            ? 3
                       : ins->op == GLSL(Length) || ins->op == GLSL(Normalize) ? 1
                                                                               : 2;
    for (uint32_t i = 0; i < vectors; i++) {
        read_matrix(m, &f, i, &v[i]);
        require(m, v[i].rows == v[0].rows);
    }
    uint32_t count = v[0].rows;
    struct real *x = v[0].at;
    for (uint32_t i = 0; ins->op == GLSL(Distance) && i < count; i++)
        x[i] = real_subtract(&f, x[i], v[1].at[i]);
    if (ins->op == GLSL(Length) || ins->op == GLSL(Distance)) {
        x[0] = real_sqrt(&f, dot(m, &f, x, 1, x, count));
        count = 1;
    } else if (ins->op == GLSL(Normalize)) {
        struct real factor = real_inverse_sqrt(&f, dot(m, &f, x, 1, x, count));
        for (uint32_t i = 0; i < count; i++)
            x[i] = real_multiply(&f, x[i], factor);
    } else if (ins->op == GLSL(FaceForward)) {
        struct scalar faces = real_compare(&f, dot(m, &f, v[2].at, 1, v[1].at, count),
                                           real_constant(&f, 0), ORDER_LESS);
        for (uint32_t i = 0; i < count; i++)
            x[i] = real_select(&f, faces, x[i], real_negate(x[i]));
    } else if (ins->op == GLSL(Reflect)) {
        mix_vectors(&f, &v[0], real_constant(&f, 1), &v[1],
                    real_multiply(&f, real_constant(&f, 2), dot(m, &f, v[1].at, 1, x, count)));
    } else if (ins->op == GLSL(Refract)) {
        refract(m, &f, &v[0], &v[1]);
    } else {
        cross(m, &f, v);
    }
    write_reals(m, &f, x, count);
}

const struct rule geometry_rules[] = {
    RULE(multiply, RULE_COMPUTES, SpvOpDot, SpvOpOuterProduct, SpvOpVectorTimesMatrix,
         SpvOpMatrixTimesVector, SpvOpMatrixTimesMatrix),
    RULE(invert, RULE_COMPUTES, GLSL(Determinant), GLSL(MatrixInverse)),
    RULE(geometric, RULE_COMPUTES, GLSL(Length), GLSL(Distance), GLSL(Cross), GLSL(Normalize),
         GLSL(FaceForward), GLSL(Reflect), GLSL(Refract)),
    {0},
};
