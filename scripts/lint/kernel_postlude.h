// Stands in for what src/product/compiler writes for each plain kernel.
