/* The game chip runs MicroPython's inner loop from RAM: the flash cache is too small to keep it. */
*/py/vm.c.o*(.text* .rodata* .data.entry_table*)
*/py/map.c.o*(.text.mp_map_lookup)
*libgcc.a:_thumb1_case_*(.text*)
