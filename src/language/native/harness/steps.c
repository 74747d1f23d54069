#include "harness.h"
void run_steps(void *submission, char *lines, unsigned seed) { (void)submission, (void)lines, (void)seed; }
