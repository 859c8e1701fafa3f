#version 450
// Nested loops that sort a local array.
// env: vulkan1.1
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { int data[64]; };

void main()
{
    int keys[5];
    for (int i = 0; i < 5; i++)
        keys[i] = data[i];
    for (int i = 1; i < 5; i++) {
        int key = keys[i], j = i;
        while (j > 0 && keys[j - 1] > key) {
            keys[j] = keys[j - 1];
            j--;
        }
        keys[j] = key;
    }
    for (int i = 0; i < 5; i++)
        data[8 + i] = keys[i];
}
