#version 450
// A loop on which invocations differ, with a break and a continue.
// env: vulkan1.2
layout(local_size_x = 8) in;
layout(set = 0, binding = 0) buffer Data { uint data[64]; };

void main()
{
    uint n = data[gl_LocalInvocationIndex] & 255u, steps = 0u;
    for (uint fuel = 0u; fuel < 20u; fuel++) {
        if (n <= 1u)
            break;
        steps++;
        if ((n & 1u) == 0u) {
            n /= 2u;
            continue;
        }
        n = 3u * n + 1u;
    }
    data[16u + gl_LocalInvocationIndex] = steps * 1000u + n;
}
