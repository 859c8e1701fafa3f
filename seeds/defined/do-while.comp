#version 450
// Do-while loops over private variables and a uniform buffer.
// env: vulkan1.1spv1.4
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { uint data[64]; };
layout(set = 1, binding = 2) uniform Limits { uvec4 limits; };
uint counter = 1u;
uint history[3] = uint[3](2u, 3u, 5u);

bool tick()
{
    history[counter % 3u] += limits.y;
    return ++counter < (limits.x & 7u);
}

void main()
{
    do {
        uint round = 0u;
        do
            data[round] += history[round];
        while (++round < 3u);
    } while (tick());
    data[4] = counter;
}
