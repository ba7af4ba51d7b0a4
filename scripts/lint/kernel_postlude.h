// Stands in for what src/emulator/compiler writes for each plain kernel.
