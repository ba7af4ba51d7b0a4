#include <math.h>

int is_near(float value, float wanted) { return fabsf(value - wanted) < 0.001F; }
