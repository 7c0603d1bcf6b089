// An exercise for lesson 13_stencil.
//
// Goal: one step of Conway's Game of Life. A cell is 1 if it lives, and else 0. It lives in `next`
// if 3 of its 8 neighbours live in `now`, or if 2 do and it lives itself. The board is row-major,
// and wraps around: the row above the first is the last, and likewise for columns.
//
// Each group must read the board through a tile in local memory, with a halo. The halo needs its
// corners too.
//
// Launch: 2-D, cols by rows, rounded up to whole groups of 8x8. Dimension 0 runs along the columns.
//
// Keep the signature. Check your answer with: cltour-exercise check life

#define TILE 8

kernel void life(global const float* now, global float* next, uint rows, uint cols) {
  // Your code goes here.
}
