// build/matmul-lab: all that reads, splits, compares, fits and reports. It measures nothing.

#include "src/commands/command.h"

int main(int argc, char** argv) { return commands::run_subcommand(argc, argv); }
