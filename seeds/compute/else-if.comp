#version 450
// An else-if chain, and a switch that falls through its default.
// env: vulkan1.1
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint words[8]; };

uint classify(uint value)
{
    uint kind = value & 7u;
    if (kind == 0u)
        value += 3u;
    else if (kind == 2u)
        value ^= 0x55u;
    else if (kind == 5u)
        value *= 7u;
    else
        value = ~value;
    switch (kind) {
    case 7u:
        return value >> 1;
    default:
        if (kind == 6u)
            value += 11u;
        value *= 3u;
    }
    return value;
}

void main()
{
    uint lane = gl_LocalInvocationIndex;
    uint value = words[lane];
    uint kind = value & 7u;
    uint step = lane < 2u ? 1u : 4u;
    switch (kind) {
    case 1u:
        value += step;
    default:
        value <<= 1;
    case 3u:
    case 4u:
        if (value > 100u)
            break;
        value -= 9u;
        break;
    case 6u:
        value = 1u;
    }
    words[lane + 4u] = classify(value);
}
