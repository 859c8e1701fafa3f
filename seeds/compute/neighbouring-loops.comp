#version 450
// Loops side by side with equal and unequal ranges, and with work that is independent or is not.
// env: vulkan1.1
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { uint words[]; };

void main()
{
    uint squares[6];
    uint sum = 0, mixed = 1, last = 0;
    for (int i = 0; i < 6; i++)
        squares[i] = words[i] * words[i];
    for (int j = 0; j < 6; j++) {
        sum += words[j + 6];
        mixed = mixed * 3 + j;
    }
    for (int k = 0; k < 5; k++)
        last ^= words[k] + k;
    for (int m = 0; m < 5; m++)
        words[m + 1] = squares[5 - m];
    for (int p = 1; p < 5; p++)
        mixed = mixed * 5 + p;
    for (int n = 0; n < 8; n++) {
        if ((words[n] & 1) == 0)
            continue;
        if (words[n] > sum)
            break;
        mixed += words[n];
    }
    words[0] = sum + mixed + last;
}
