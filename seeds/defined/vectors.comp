#version 450
// Integer vectors: swizzles, comparisons and reductions.
// env: vulkan1.3
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { ivec4 a, b, result; uvec4 flags; };

void main()
{
    bvec4 less = lessThan(a, b);
    ivec4 low = mix(b, a, less);
    result = low.wzyx * ivec4(a.xy, 3, b.z) - (a & b);
    flags.x = any(less) ? 1u : 0u;
    flags.y = all(not(less.xyz)) ? 2u : 3u;
    flags.zw = uvec2(max(a.xy, b.zw)) ^ uvec2(7u);
}
