// The whole program but for its block size.
#pragma once

// Gives the exit status.
int run_lab(int argc, char** argv, int block);
