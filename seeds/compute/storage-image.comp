#version 450
// Image loads, stores, sizes and atomics.
// env: vulkan1.0
layout(local_size_x = 2, local_size_y = 2) in;
layout(set = 0, binding = 0, rgba8) uniform image2D picture;
layout(set = 0, binding = 1, r32ui) uniform uimage2D counts;

void main()
{
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, imageSize(picture))))
        return;
    vec4 colour = imageLoad(picture, at);
    uint seen = imageAtomicAdd(counts, at / 2, packUnorm4x8(colour) & 15u);
    imageStore(picture, at, colour.bgra * float(seen));
}
