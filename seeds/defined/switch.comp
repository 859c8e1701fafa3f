#version 450
// A switch with fall-through, inside a loop.
// env: vulkan1.1
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { uint data[64]; };

void main()
{
    uint total = data[8];
    for (int i = 0; i < 6; i++) {
        switch (data[i] % 6u) {
        case 0u:
            total += 3u;
        case 1u:
            total *= 5u;
            break;
        case 2u:
        case 4u:
            continue;
        default:
            total ^= data[i];
        }
        total--;
    }
    data[9] = total;
}
