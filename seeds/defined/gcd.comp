#version 450
// Guarded division, extended multiplication and short-circuit logic.
// env: vulkan1.3
layout(local_size_x = 2) in;
layout(set = 0, binding = 0) buffer Data { uint data[64]; };

void main()
{
    uint id = gl_LocalInvocationIndex * 8u;
    uint a = data[id] & 1023u, b = data[id + 1u] & 1023u;
    while (b != 0u) {
        uint rest = a % b;
        a = b;
        b = rest;
    }
    uint high, low;
    umulExtended(data[id], data[id + 1u], high, low);
    data[id + 2u] = a;
    data[id + 3u] = (a > 1u && low / a > 9u) || high == 0u ? low : high;
}
