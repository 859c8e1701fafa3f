/* Shaders of every stage on lavapipe, against the interpreter's device mode. Each is compiled from
 * GLSL twice, and FAULT is 1 in the second, which stands for a driver that miscompiles it. */
#include "cli/process.h"
#include "harnesses/oracles/driver.h"
#include "harnesses/targets/vulkan.h"
#include "tests/steps/cases.h"

#include <spng.h>
#include <unistd.h>

#define COLOUR "layout(location = 0) out vec4 colour;"
#define VARYING "layout(location = 0) in vec4 v;"
#define RESULTS "layout(binding = 9, std430) buffer Results { vec4 results[]; };"
#define WORDS "layout(binding = 9, std430) buffer Words { int words[]; };"
#define QUAD                                                                                       \
    "layout(local_size_x = 2, local_size_y = 2) in;\n#define ID ivec2(gl_LocalInvocationID)\n"

enum {
    GLSLANG_SECONDS = 120,
    MOST_BYTES = 1 << 20,
};

struct shader_row {
    const char *name, *stage, *declarations, *body;
    const char *why; /* it may not be dispatched */
};

static const struct shader_row judged[] = {
    {"varyings of every shape", "frag",
     COLOUR VARYING "layout(location = 1) flat in ivec2 n; layout(location = 2) in mat2 m;"
                    "layout(location = 1, component = 2) flat in int late;"
                    "layout(location = 4) in Block { float a[2]; layout(location = 9) vec2 b; } k;",
     "colour = vec4(v.w, m[1][0] + k.a[1], k.b.y, (n.y ^ late) & 7) + FAULT;"},
    {"attachments of every type", "frag",
     VARYING "layout(location = 1) out ivec2 a; layout(location = 3) out uint b[2];"
             "layout(location = 5, component = 1) out vec2 c;",
     "a = ivec2(-1, 2); b[0] = 3u; b[1] = 4u + FAULT; c = v.xy;"},
    {"a fragment's built-ins", "frag", COLOUR,
     "colour = gl_FragCoord + vec4(gl_FrontFacing, gl_SampleMaskIn[0] & 0, FAULT, 0);"},
    {"a discard", "frag", COLOUR, "colour = vec4(1); if (gl_FragCoord.x < 1 - FAULT) discard;"},
    {"a sample mask", "frag", COLOUR, "colour = vec4(1); gl_SampleMask[0] = FAULT;"},
    {"derivatives of constant varyings", "frag", COLOUR VARYING,
     "colour = dFdx(v * 2) + fwidth(v) + FAULT;"},
    {"a fragment's stores and atomics", "frag", WORDS,
     "words[0] += 1 + FAULT; words[2] = atomicAdd(words[1], 5);"},
    {"samples in every dimension", "frag",
     COLOUR VARYING "layout(binding = 0) uniform sampler1DArray a; layout(binding = 1) uniform "
                    "sampler3D b; layout(set = 2, binding = 7) uniform samplerCubeArray c;"
                    "layout(binding = 2) uniform isampler2D d[2];",
     "colour = texture(a, v.xy) + 2 * textureProj(b, v) + 4 * textureLod(c, v, 1) +"
     "textureGather(d[1 - FAULT], v.xy, 2) + texture(d[1], v.xy) + texture(d[0], v.xy).x * FAULT;"},
    {"separate and comparing samplers", "frag",
     COLOUR VARYING
     "layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s;"
     "layout(binding = 2) uniform samplerShadow z; layout(binding = 3) uniform "
     "texture2D d; float f(texture2D i, samplerShadow j, float r) {"
     "return texture(sampler2DShadow(i, j), vec3(v.xy, r)); }",
     "colour = texture(sampler2D(t, s), v.xy) * vec4(1, 1, f(d, z, FAULT), f(d, z, 1));"},
    {"input attachments", "frag",
     COLOUR "layout(binding = 0, input_attachment_index = 2) uniform subpassInput a;"
            "layout(binding = 1, input_attachment_index = 0) uniform usubpassInput b;",
     "colour = subpassLoad(a) + subpassLoad(b) * (1 + FAULT);"},
    {"a vertex's attributes and outputs", "vert",
     VARYING "layout(location = 3) in ivec3 n; layout(location = 5) in mat2 m;"
             "layout(location = 1) out Block { ivec2 a; vec2 b[2]; } k;",
     "gl_Position = v - 9; k.a = n.yz ^ ivec2(gl_VertexIndex, gl_InstanceIndex);"
     "k.b[0] = m[0]; k.b[1] = m[1] + FAULT;"},
    {"a position off the screen", "vert", VARYING, "gl_Position = vec4(v.xyz + 100, -1 - FAULT);"},
    {"fetches and queries", "comp",
     RESULTS
     "layout(binding = 0) uniform sampler2DArray a; layout(binding = 1) uniform sampler2DMS "
     "b; layout(binding = 2) uniform usamplerBuffer c; layout(binding = 3) uniform "
     "samplerCubeArray d;",
     "results[0] = texelFetch(a, ivec3(3), 2) + texelFetch(b, ivec2(31), 3) + texelFetch(c, 1000);"
     "results[1] = vec4(textureSize(a, 1 + FAULT), textureQueryLevels(a));"
     "results[2] = vec4(textureSize(d, 2), textureSamples(b) + textureSize(c));"},
    {"storage images of narrow formats", "comp",
     QUAD
     "layout(binding = 0, rgba8) uniform image2D a; layout(binding = 1, rg16f) uniform image3D b;"
     "layout(binding = 2, rgba8i) uniform iimage1DArray c;"
     "layout(binding = 3, r11f_g11f_b10f) uniform image2D d;",
     "imageStore(a, ID, imageLoad(b, ivec3(ID, 7)) / 2 + FAULT / 8.0);"
     "imageStore(b, ivec3(ID, 2), imageLoad(a, ID + 30) + imageLoad(d, ID));"
     "imageStore(d, ID, vec4(0.3)); imageStore(c, ID, imageLoad(c, ID + 2).wzyx);"},
    {"texel buffers, cubes and atomics", "comp",
     QUAD "layout(binding = 0, rgba16_snorm) uniform imageBuffer a;"
          "layout(binding = 1, r32ui) uniform uimageCube b;",
     "imageStore(a, ID.x + 2 * ID.y, -imageLoad(a, 1023));"
     "imageAtomicAdd(b, ivec3(7, 1, 5), 3u + FAULT);"},
    {"constants, and arrays of buffers", "comp",
     WORDS "layout(push_constant) uniform P { int p; }; layout(constant_id = 3) const int s = 2;"
           "layout(set = 1, binding = 4) uniform U { int u; } us[3];",
     "words[0] = p + s + us[2].u + us[0].u + FAULT;"},
    {"different descriptors at one binding", "comp",
     "layout(binding = 0) uniform U { vec4 u; }; layout(binding = 0) buffer S { vec4 s; };"
     "layout(binding = 0) uniform sampler2D t;",
     "s = u + textureLod(t, vec2(0), 0) + FAULT;"},
};

static const struct shader_row held_back[] = {
    {"a helper that never ends", "frag", COLOUR, "while (gl_FragCoord.x > 1) colour += 1;", "fuel"},
    {"a helper that divides by zero", "frag", COLOUR,
     "colour = vec4(7 / (1 - int(gl_FragCoord.y)));", "divi"},
    {"a helper that waits for its own store", "frag", WORDS,
     "words[0] = 0; while (words[0] != 0) {}", "doubt"},
    {"a vertex that reads what it writes", "vert", WORDS, "words[0]++;", "race"},
    {"a texel outside its image", "comp", "layout(binding = 0, r32f) uniform image2D a;",
     "imageStore(a, ivec2(32, 0), vec4(1));", "outside"},
    {"a level that is missing", "comp", RESULTS "layout(binding = 0) uniform sampler2D a;",
     "results[0] = texelFetch(a, ivec2(0), 4);", "outside"},
    {"a descriptor's index that differs", "comp",
     QUAD RESULTS "layout(binding = 0) uniform sampler2D a[2];",
     "results[ID.x + 2 * ID.y] = textureLod(a[ID.x], vec2(0), 0);", "among invocations"},
    {"a sampler that both compares and does not", "frag",
     COLOUR "layout(binding = 0) uniform texture2D t; layout(binding = 1) uniform sampler s;",
     "colour = texture(sampler2D(t, s), vec2(0)) + texture(sampler2DShadow(t, s), vec3(0));",
     "both"},
};

static const struct shader_row compiled[] = {
    {"geometry", "geom",
     "layout(lines_adjacency) in; layout(line_strip, max_vertices = 1) out;"
     "layout(location = 2) in ivec2 n[];",
     "gl_Position = gl_in[3].gl_Position * n[1].y; EmitVertex();"},
    {"tessellation control", "tesc",
     "layout(vertices = 4) out; layout(location = 0) in vec2 a[]; layout(location = 0) out vec2 "
     "b[];"
     "layout(location = 1) patch out float c;",
     "b[gl_InvocationID] = a[0]; c = a[1].x;"},
    {"tessellation evaluation", "tese",
     "layout(quads, ccw) in; layout(location = 0) in vec4 a[]; layout(location = 1) patch in float "
     "c;",
     "gl_Position = a[1] * c + gl_in[2].gl_Position;"},
};

static struct driver *driver;
static char folder[] = "pipelines-XXXXXX";
static struct trial trial, faulty;

static struct words compile_glsl(const struct shader_row *row, int fault)
{
    char *source = format("#version 450\n#define FAULT %d\n%s\nvoid main() { %s }\n", fault,
                          row->declarations, row->body);
    char *input = format("%s/shader.%s", folder, row->stage);
    char *output = format("%s/shader.spv", folder);
    assert_true(write_file(input, source, strlen(source)));
    const char *const argv[] = {"glslangValidator", "--quiet", "-V", input, "-o", output, NULL};
    size_t size;
    char *log = format("%s/log", folder);
    if (process_finish(process_start(argv, (const char *[]){NULL}, log), GLSLANG_SECONDS))
        fail_msg("%s", read_file(log, MOST_BYTES, &size));
    free(log);
    char *bytes = read_file(output, MOST_BYTES, &size);
    struct spvmut_bytes module = keep((struct spvmut_bytes){(uint8_t *)bytes, size});
    free(bytes);
    free(output);
    free(input);
    free(source);
    return words_of(module);
}

static void start(struct trial *started, const struct shader_row *row, int fault)
{
    trial_start(started, compile_glsl(row, fault),
                (struct trial_options){.subgroup_size = driver_subgroup_size(driver),
                                       .fuel = DRIVER_FUEL,
                                       .on_device = true});
}

static struct driver_results run_prepared(const struct trial *prepared)
{
    const char *lack =
        driver_lacks(driver, prepared->module, "vulkan1.0", &prepared->program, &prepared->launch);
    if (lack)
        fail_msg("it cannot run, because of %s", lack);
    struct driver_results results;
    assert_int_equal(
        driver_run(driver, prepared->module, &prepared->program, &prepared->launch, &results, NULL),
        DRIVER_DONE);
    struct spvmut_bytes kept = keep((struct spvmut_bytes){results.bytes, results.size});
    return (struct driver_results){(uint8_t *)kept.data, kept.size};
}

static struct driver_results run_right(struct input_set set)
{
    if (!trial_run(&trial, set))
        fail_msg("%s", trial_inconclusive(&trial).detail.text);
    struct driver_results results = run_prepared(&trial);
    struct verdict verdict = judge_driver(&trial, results);
    if (verdict.kind || !verdict.is_conclusive)
        fail_msg("%s", verdict.detail.text);
    return results;
}

static struct driver_results run_wrong(const struct shader_row *row)
{
    start(&faulty, row, 1);
    trial_prepare(&faulty, trial.launch.set);
    return run_prepared(&faulty);
}

static void agrees_unless_miscompiled(void **state)
{
    start(&trial, *state, 0);
    run_right((struct input_set){0, INPUT_STYLES + INPUTS_MIXED});
    struct driver_results right = run_right((struct input_set){0, INPUTS_TAME});
    struct driver_results wrong = run_wrong(*state);
    assert_non_null(judge_driver(&trial, wrong).kind);
    assert_non_null(judge_results(&trial, right, wrong).kind);
    assert_non_null(judge_results(&trial, wrong, right).kind);
    assert_null(judge_results(&trial, wrong, wrong).kind);
}

static void is_held_back(void **state)
{
    const struct shader_row *row = *state;
    start(&trial, row, 0);
    assert_false(trial_run(&trial, (struct input_set){0}));
    struct verdict verdict = trial_inconclusive(&trial);
    if (!strstr(verdict.detail.text, row->why))
        fail_msg("%s", verdict.detail.text);
}

static void is_only_compiled(void **state)
{
    start(&trial, *state, 0);
    assert_false(trial_run(&trial, (struct input_set){0}));
    assert_null(driver_lacks(driver, trial.module, "vulkan1.0", &trial.program, NULL));
    assert_non_null(driver_lacks(driver, trial.module, "vulkan1.0", &trial.program, &trial.launch));
    assert_int_equal(driver_compile(driver, trial.module, &trial.program, NULL), DRIVER_DONE);
}

static void limits_keep_work_from_the_driver(void **state)
{
    static const struct shader_row rows[] = {
        {"descriptors", "comp", RESULTS "layout(binding = 0) uniform sampler2D a[2000000];",
         "results[0] = textureLod(a[1], vec2(0), 0);"},
        {"set", "comp", "layout(set = 40, binding = 0) buffer B { int b; };", "b = 1;"},
        {"push constants", "comp", WORDS "layout(push_constant) uniform P { int p[9000]; };",
         "words[0] = p[1];"},
        {"shared memory", "comp", "shared vec3 s[9000];", "s[0] = vec3(1);"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        start(&trial, &rows[i], 0);
        trial_prepare(&trial, (struct input_set){0});
        const char *lack = driver_lacks(driver, trial.module, "vulkan1.0", &trial.program, NULL);
        assert_non_null(strstr(lack ? lack : "", rows[i].name));
    }
}

/* The red of the pixel at the given fractions of a picture. */
static uint8_t red_in(const char *name, uint32_t x, uint32_t y, uint32_t parts)
{
    char *path = format("%s/%s.png", folder, name);
    size_t size;
    char *png = read_file(path, MOST_BYTES, &size);
    spng_ctx *decoder = spng_ctx_new(0);
    struct spng_ihdr header = {0};
    assert_false(spng_set_png_buffer(decoder, png, size) || spng_get_ihdr(decoder, &header));
    size = (size_t)header.width * header.height * 3;
    uint8_t *pixels = must(malloc(size + 1));
    assert_false(spng_decode_image(decoder, pixels, size, SPNG_FMT_RGB8, 0));
    uint8_t red =
        pixels[(size_t)3 * (y * header.height / parts * header.width + x * header.width / parts)];
    spng_ctx_free(decoder);
    free(pixels);
    free(png);
    free(path);
    return red;
}

static void pictures_show_the_texel_that_differs(void **state)
{
    const struct shader_row row = {"", "comp", "layout(binding = 0, rgba8) uniform image2D a;",
                                   "imageStore(a, ivec2(5, 9), vec4(1 - FAULT));"};
    const struct driver_results none = {0};
    start(&trial, &row, 0);
    assert_false(write_difference_images(folder, &trial, none, run_right((struct input_set){0})));
    assert_true(write_difference_images(folder, &trial, none, run_wrong(&row)));
    assert_int_equal(red_in("expected", 5, 9, 32), 255);
    assert_int_equal(red_in("actual", 5, 9, 32), 0);
    assert_int_equal(red_in("difference", 5, 9, 32), 255);
    assert_int_equal(red_in("difference", 9, 5, 32), 0);

    const struct shader_row pixel = {"", "frag", "layout(location = 1) out vec4 colour;",
                                     "colour = vec4(FAULT);"};
    start(&trial, &pixel, 0);
    struct driver_results right = run_right((struct input_set){0});
    assert_true(write_difference_images(folder, &trial, right, run_wrong(&pixel)));
    assert_int_equal(red_in("actual", 1, 0, 2), 255);
    assert_int_equal(red_in("difference", 0, 0, 2), 0);
}

static void a_variant_may_add_outputs_and_differ_within_bounds(void **state)
{
    const struct shader_row original = {"", "frag", COLOUR VARYING, "colour = v / 3;"};
    const struct shader_row variant = {"", "frag", COLOUR VARYING "layout(location = 2) out int n;",
                                       "colour = v / 3 * 1.000001; n = 1;"};
    start(&trial, &original, 0);
    struct driver_results right = run_right((struct input_set){0});
    struct verdict verdict = judge_results(&trial, right, run_wrong(&variant));
    assert_true(verdict.is_conclusive && !verdict.kind);
}

static void cut_results_give_no_finding(void **state)
{
    start(&trial, &judged[0], 0);
    struct driver_results results = run_right((struct input_set){0});
    while (results.size--)
        assert_false(judge_driver(&trial, results).is_conclusive);
}

static void a_new_source_language_is_valid(void **state)
{
    struct words module = words_of(
        module_from((struct module_text){.header = COMPUTE("1") "OpSource GLSL 4321", .body = ""}));
    uint32_t *version = module.at;
    while (*version != 4321)
        version++;
    version[-1] = 1000;
    struct message why;
    assert_true(validate(module, "vulkan1.0", "", &why));
    assert_int_equal(version[-1], 1000);
}

int main(void)
{
    struct message why;
    const char *name = getenv("SPVMUT_DRIVER");
    if (!(driver = driver_open(name ? name : "llvmpipe", &why)) || !mkdtemp(folder)) {
        fprintf(stderr, "%s\n", driver ? "cannot make a folder" : why.text);
        return 1;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limits_keep_work_from_the_driver),
        cmocka_unit_test(pictures_show_the_texel_that_differs),
        cmocka_unit_test(a_variant_may_add_outputs_and_differ_within_bounds),
        cmocka_unit_test(cut_results_give_no_finding),
        cmocka_unit_test(a_new_source_language_is_valid),
    };
    int failures = run_rows(judged, agrees_unless_miscompiled);
    failures += run_rows(held_back, is_held_back);
    failures += run_rows(compiled, is_only_compiled);
    failures += cmocka_run_group_tests(tests, NULL, NULL);
    remove_tree(folder);
    return failures;
}
