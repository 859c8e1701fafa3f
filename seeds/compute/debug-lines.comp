#version 450
// Names, source text and line numbers.
// env: vulkan1.0
// glslang: -g
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { int data[64]; };

int square(int x) { return x * x; }

void main()
{
    for (int i = 0; i < 3; i++)
        data[i] = data[i] > 0 ? square(data[i]) : i;
}
