/* A stand-in for an instrumented driver. */
void counted_loop(unsigned trips);

void counted_loop(unsigned trips)
{
    for (volatile unsigned i = 0; i < trips; i++)
        continue;
}
