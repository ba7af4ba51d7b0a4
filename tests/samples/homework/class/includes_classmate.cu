#include "course_style.cu"
